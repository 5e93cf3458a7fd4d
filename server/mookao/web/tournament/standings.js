// Standings, with each score's 95% interval drawn, so that nobody reads luck as skill.

import { botTag, rankMark } from "../game/seats.js";
import { percent, phrase, t } from "../text/i18n.js";
import { h, spoken } from "../ui/dom.js";
import { projectedRow } from "./projector.js";

/** A bar from `low` to `high` with a dot at `value`, all from 0 to 1. */
export const intervalBar = (low, value, high, words) =>
  h("span", { class: "interval", role: "img", "aria-label": words, title: words, "--low": low, "--value": value, "--high": high });

export const entrantName = (entrant) => entrant?.name ?? t("seat.erased");

export const nameCell = (row, beside, below) =>
  h("th", { scope: "row" }, h("span", { class: "who" }, botTag(row), h("bdi", {}, entrantName(row)), beside), below);

export const rankCell = (rank) => h("td", { class: "rank" }, rankMark(rank));

/** `columns` is a list of `[class, heading]`. */
export function rankingTable(title, columns, rows) {
  const headings = [["rank", ["#", spoken(t("place"))]], ["name", t("standings.name")], ...columns];
  return h(
    "table",
    { class: "ranking", "aria-label": title },
    h("thead", {}, h("tr", {}, headings.map(([kind, text]) => h("th", { scope: "col", class: kind }, text)))),
    h("tbody", {}, rows),
  );
}

/** Those who are still in, by name. */
export const entered = (standings) =>
  standings.filter(({ status }) => status === "active").sort((one, other) => entrantName(one).localeCompare(entrantName(other)));

export const entrantChip = (entrant) => h("li", { class: "who" }, botTag(entrant), h("bdi", {}, entrantName(entrant)));

export const hadAbsences = ({ score, ranking_score, few_games }) => !few_games && score !== ranking_score;

const rankOf = ({ rank, ranking_score, by_lot }) => (ranking_score === null && !by_lot ? null : rank);

function scoreOf(standing) {
  const score = hadAbsences(standing) ? standing.ranking_score : standing.score;
  return score === null ? "–" : percent(score);
}

const barOf = ({ score, interval: [low, high] }) => score !== null && intervalBar(low, score, high, `${percent(low)} – ${percent(high)}`);

export const projectedStanding = (standing) =>
  projectedRow(standing, entrantName(standing) + (standing.by_lot ? ` (${t("standings.by_lot")})` : ""), rankOf(standing), scoreOf(standing), barOf(standing));

function row(standing, myEntrantId) {
  const { games, wins, timeouts, few_games, status, by_lot, forfeits, walkovers } = standing;
  const notes = [
    phrase(`entrant_status.${status}`),
    by_lot && t("standings.by_lot"),
    forfeits > 0 && t("standings.forfeits", { count: forfeits }),
    walkovers > 0 && t("standings.walkovers", { count: walkovers }),
  ].filter(Boolean);
  return h(
    "tr",
    { class: standing.entrant_id === myEntrantId ? "mine" : null },
    rankCell(rankOf(standing)),
    nameCell(
      standing,
      [few_games && h("span", { class: "few-games" }, "*", spoken(t("standings.few_games"))), notes.length > 0 && h("small", {}, notes.join(" · "))],
      timeouts > 0 && h("small", { class: "instead-of-extra" }, `${t("standings.timeouts")}: ${timeouts}`),
    ),
    h("td", { class: "number extra" }, games),
    h("td", { class: "number extra" }, wins),
    h("td", { class: "number extra" }, timeouts),
    h("td", { class: "number score" }, scoreOf(standing)),
    h("td", { class: "bar" }, barOf(standing)),
  );
}

export function standingsTable(standings, myEntrantId) {
  const columns = [
    ["number extra", t("standings.games")],
    ["number extra", t("standings.wins")],
    ["number extra", t("standings.timeouts")],
    ["number score", t("standings.score")],
    ["bar", t("standings.interval")],
  ];
  return rankingTable(t("standings.title"), columns, standings.map((standing) => row(standing, myEntrantId)));
}
