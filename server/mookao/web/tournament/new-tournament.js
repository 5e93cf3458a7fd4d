// The form that creates a tournament.

import { post } from "../client/http.js";
import { goTo } from "../client/links.js";
import { signIn } from "../client/player.js";
import { NO_HURRY_SECONDS } from "../game/clock.js";
import { playerNameField } from "../player/name.js";
import { t } from "../text/i18n.js";
import { form, submitButton } from "../ui/buttons.js";
import { fill, folded, h } from "../ui/dom.js";
import { checkbox, field, nameInput, numberInput, select, turnSecondsField } from "../ui/fields.js";
import { gameChooser, standInField, standInOf } from "../ui/rules-form.js";
import { scheduleFields, scheduleOf } from "./schedule.js";

const FORMATS = ["balanced", "swiss", "knockout"];
// Each setting has the most that the server takes. The game chosen limits the table, and the table how many go on.
const NUMBERS = {
  table_size: null,
  rounds: 1000,
  advance: null,
  games_per_table: 10_000,
  parallel_games: 10_000,
  turn_seconds: NO_HURRY_SECONDS,
  max_timeouts: 100_000,
  drop_after_forfeits: 100_000,
};

/** With a `clubId` it is a part of the club's page, whose visitor has a name already. */
export function newTournamentForm(rulesets, me, clubId) {
  const tableSize = numberInput("table_size", 4);
  const { picker, rulesPlace, readRules } = gameChooser(rulesets, ({ min_seats: min, max_seats: max }) => Object.assign(tableSize, { min, max }));
  const aboutFormat = h("small", { class: "wide" });

  async function create() {
    const fields = element.elements;
    const given = Object.keys(NUMBERS).filter((name) => !fields[name].disabled && fields[name].value !== "");
    await signIn(fields);
    const tournament = await post("/tournaments", {
      ...Object.fromEntries(given.map((name) => [name, Number(fields[name].value)])),
      name: fields.title.value.trim(),
      ruleset: fields.ruleset.value,
      format: fields.format.value,
      rules: readRules(),
      ...scheduleOf(fields),
      stand_in: standInOf(fields) || null,
      club_id: clubId,
      entry: fields.open.checked ? "open" : "invite",
      late_entry: fields.late_entry.checked && !fields.late_entry.disabled,
      auto_advance: !fields.pauses.checked,
      listed: fields.listed.checked,
      rated: fields.rated.checked,
    });
    await goTo({ tournament: tournament.id });
  }

  function chooseFormat() {
    const { format, rounds, advance, open, late_entry, table_size } = element.elements;
    rounds.disabled = format.value === "knockout";
    advance.disabled = !rounds.disabled;
    advance.max = Math.max(1, table_size.value - 1);
    late_entry.disabled = rounds.disabled || !open.checked;
    fill(aboutFormat, t(`format_about.${format.value}`));
  }

  const count = (name, value) => field(t(`setting.${name}`), numberInput(name, value, 1, NUMBERS[name]));
  const settings = h(
    "div",
    { class: "fields" },
    count("games_per_table", null),
    count("parallel_games", 1),
    turnSecondsField(60, NUMBERS.turn_seconds),
    count("max_timeouts", 3),
    count("drop_after_forfeits", 3),
    standInField(null),
    ["pauses", "listed"].map((name) => checkbox(t(`setting.${name}`), { name })),
    !clubId && checkbox(t("setting.rated"), { name: "rated" }),
  );
  const element = form(
    { class: clubId ? "seat-form" : "panel" },
    create,
    !clubId && h("h2", {}, t("tournaments.new")),
    field(t("tournaments.name"), nameInput(null, { name: "title", placeholder: t("tournaments.name_example") })),
    !clubId && playerNameField(me),
    picker,
    h(
      "div",
      { class: "fields" },
      field(t("setting.format"), select({ name: "format" }, FORMATS.map((name) => [name, t(`format.${name}`)]))),
      field(t("setting.table_size"), tableSize),
      count("rounds", 3),
      count("advance", 1),
      aboutFormat,
      checkbox(t(clubId ? "setting.open_to_members" : "setting.open"), { name: "open" }),
      checkbox(t("setting.late_entry"), { name: "late_entry" }),
      clubId && checkbox(t("setting.rated_in_club"), { name: "rated", checked: true }),
    ),
    folded(t("schedule.title"), scheduleFields()),
    folded(t("home.settings"), [settings, h("hr"), rulesPlace]),
    submitButton("cup", t("tournaments.create"), "primary big"),
  );
  element.addEventListener("change", ({ target }) => ["format", "open", "table_size"].includes(target.name) && chooseFormat());
  chooseFormat();
  return element;
}
