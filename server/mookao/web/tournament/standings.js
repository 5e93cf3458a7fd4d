// Standings, with each score's 95% interval drawn, so that nobody reads luck as skill.

import { icon } from "../art/icons.js";
import { botTag, rankMark } from "../game/seats.js";
import { percent, phrase, t } from "../text/i18n.js";
import { h, spoken } from "../ui/dom.js";
import { projectedRow } from "./projector.js";

/** Draws a bar from `low` to `high` with a dot at `value`, all from 0 to 1. */
export const intervalBar = (low, value, high, words) =>
  h("span", { class: "interval", role: "img", "aria-label": words, title: words, "--low": low, "--value": value, "--high": high });

export const entrantName = (entrant) => entrant?.name ?? t("seat.erased");

export const nameCell = (row, beside, below) =>
  h("th", { scope: "row" }, h("span", { class: "who" }, botTag(row), h("bdi", {}, entrantName(row)), beside), below);

/** Each row has a rank, a name and then `columns`, which is a list of `[class, heading, contentOf(row)]`. */
export function rankingTable(title, rows, { isMine, rankOf, nameCellOf, columns }) {
  const headings = [["rank", ["#", spoken(t("place"))]], ["name", t("standings.name")], ...columns];
  const line = (row) =>
    h(
      "tr",
      { class: isMine(row) ? "mine" : null },
      h("td", { class: "rank" }, rankMark(rankOf(row))),
      nameCellOf(row),
      columns.map(([kind, , contentOf]) => h("td", { class: kind }, contentOf(row))),
    );
  return h(
    "table",
    { class: "ranking", "aria-label": title },
    h("thead", {}, h("tr", {}, headings.map(([kind, text]) => h("th", { scope: "col", class: kind }, text)))),
    h("tbody", {}, rows.map(line)),
  );
}

/** Lists those who are still in, sorted by name. */
export const entered = (standings) =>
  standings.filter(({ status }) => status === "active").sort((one, other) => entrantName(one).localeCompare(entrantName(other)));

/** During check-in, it shows who is there. */
export const entrantChips = (entrants, { check_in_open }) =>
  entrants.map((entrant) =>
    h("li", { class: "who" }, botTag(entrant), h("bdi", {}, entrantName(entrant)), check_in_open && entrant.checked_in && [icon("tick"), spoken(t("schedule.checked_in"))]));

const hadAbsences = ({ score, ranking_score, few_games }) => !few_games && score !== ranking_score;

const rankOf = ({ rank, ranking_score, by_lot }) => (ranking_score === null && !by_lot ? null : rank);

function scoreOf(standing) {
  const score = hadAbsences(standing) ? standing.ranking_score : standing.score;
  return score === null ? "–" : percent(score);
}

const barOf = ({ score, interval: [low, high] }) => score !== null && intervalBar(low, score, high, `${percent(low)} – ${percent(high)}`);

/** Draws what explains a rank. */
function marks({ few_games, status, by_lot, forfeits, walkovers }) {
  const notes = [
    few_games && t("standings.few_games"),
    phrase(`entrant_status.${status}`),
    by_lot && t("standings.by_lot"),
    forfeits > 0 && t("standings.forfeits", { count: forfeits }),
    walkovers > 0 && t("standings.walkovers", { count: walkovers }),
  ].filter(Boolean);
  return [few_games && h("span", { class: "few-games", "aria-hidden": "true" }, "*"), notes.length > 0 && h("small", {}, notes.join(" · "))];
}

/** Lists the rules that those marks stand for. */
export const rankingRules = (standings) =>
  [standings.some(({ few_games }) => few_games) && `* ${t("standings.few_games_rule")}`, standings.some(hadAbsences) && t("standings.absences_rule")].filter(Boolean);

export const projectedStanding = (standing) => projectedRow(standing, marks(standing), rankOf(standing), scoreOf(standing), barOf(standing));

const nameCellOf = (standing) =>
  nameCell(standing, marks(standing), standing.timeouts > 0 && h("small", { class: "instead-of-extra" }, `${t("standings.timeouts")}: ${standing.timeouts}`));

export const standingsTable = (standings, myEntrantId) =>
  rankingTable(t("standings.title"), standings, {
    isMine: (standing) => standing.entrant_id === myEntrantId,
    rankOf,
    nameCellOf,
    columns: [
      ["number extra", t("standings.games"), (standing) => standing.games],
      ["number extra", t("standings.wins"), (standing) => standing.wins],
      ["number extra", t("standings.timeouts"), (standing) => standing.timeouts],
      ["number score", t("standings.score"), scoreOf],
      ["bar", t("standings.interval"), barOf],
    ],
  });
