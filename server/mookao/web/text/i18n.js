// The visitor's language: `?lang=`, else the first of the browser's that we speak, else English.

import { query } from "../client/links.js";
import enClubs from "./en/clubs.js";
import enLadders from "./en/ladders.js";
import enLearning from "./en/learning.js";
import enPools from "./en/pools.js";
import enRefusals from "./en/refusals.js";
import enTable from "./en/table.js";
import enTournaments from "./en/tournaments.js";
import plClubs from "./pl/clubs.js";
import plLadders from "./pl/ladders.js";
import plLearning from "./pl/learning.js";
import plPools from "./pl/pools.js";
import plRefusals from "./pl/refusals.js";
import plTable from "./pl/table.js";
import plTournaments from "./pl/tournaments.js";

export const PHRASES = {
  en: { ...enTable, ...enLearning, ...enRefusals, ...enTournaments, ...enClubs, ...enLadders, ...enPools },
  pl: { ...plTable, ...plLearning, ...plRefusals, ...plTournaments, ...plClubs, ...plLadders, ...plPools },
};

export const language =
  [query.get("lang") ?? "", ...navigator.languages]
    .map((tag) => tag.toLowerCase().split("-")[0])
    .find((code) => Object.hasOwn(PHRASES, code)) ?? "en";

const plurals = new Intl.PluralRules(language);

const lookUp = (key) => key.split(".").reduce((phrases, part) => phrases?.[part], PHRASES[language]);

/** Returns the phrase with its `{blanks}` filled, or null: the API may grow values that this page has no words for. */
export function phrase(key, values = {}) {
  let found = lookUp(key);
  if (typeof found === "object") found = found[plurals.select(values.count)] ?? found.other;
  return found?.replace(/\{(\w+)\}/g, (_, name) => values[name]) ?? null;
}

export const t = (key, values) => phrase(key, values) ?? key.split(".").at(-1);

export const decimal = (value, digits = 0) =>
  value.toLocaleString(language, { minimumFractionDigits: digits, maximumFractionDigits: digits });

export const dateAndTime = (timestamp, dateStyle = "long") => new Date(timestamp).toLocaleString(language, { dateStyle, timeStyle: "short" });

export const day = (timestamp) => new Date(timestamp).toLocaleDateString(language, { dateStyle: "medium" });

export const listOf = (words) => new Intl.ListFormat(language).format(words);

export const percent = (share) => `${decimal(share * 100)}%`;

/** Writes a time as "30 seconds", "2 minutes" or "1 day". */
export function duration(seconds) {
  const units = { day: 86400, hour: 3600, minute: 60, second: 0 };
  const unit = Object.keys(units).find((name) => seconds >= units[name]);
  const style = { style: "unit", unit, unitDisplay: "long", maximumFractionDigits: 1 };
  return (seconds / (units[unit] || 1)).toLocaleString(language, style);
}
