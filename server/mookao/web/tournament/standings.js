// Standings, with each score's 95% interval drawn, so that nobody reads luck as skill.

import { botTag, medal } from "../game/seats.js";
import { percent, phrase, t } from "../text/i18n.js";
import { h, range, spoken } from "../ui/dom.js";

const ROWS_IN_ONE_COLUMN = 16;

/** A bar from `low` to `high` with a dot at `value`, all from 0 to 1. */
export const intervalBar = (low, value, high, words) =>
  h("span", { class: "interval", role: "img", "aria-label": words, title: words, "--low": low, "--value": value, "--high": high });

export const entrantName = (entrant) => entrant?.name ?? t("seat.erased");

export const nameCell = (row, beside, below) =>
  h("th", { scope: "row" }, h("span", { class: "who" }, botTag(row), h("bdi", { title: entrantName(row) }, entrantName(row)), beside), below);

export const rankCell = (rank) => h("td", { class: "rank" }, rank === null ? "–" : rank <= 3 ? medal(rank) : rank);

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

function row(standing, myEntrantId) {
  const { rank, score, interval, games, wins, timeouts, few_games, status } = standing;
  const [low, high] = interval;
  const wayOut = phrase(`entrant_status.${status}`);
  return h(
    "tr",
    { class: standing.entrant_id === myEntrantId ? "mine" : null },
    rankCell(score === null ? null : rank),
    nameCell(
      standing,
      [few_games && h("span", { class: "few-games" }, "*", spoken(t("standings.few_games"))), wayOut && h("small", {}, wayOut)],
      timeouts > 0 && h("small", { class: "instead-of-extra" }, `${t("standings.timeouts")}: ${timeouts}`),
    ),
    h("td", { class: "number extra" }, games),
    h("td", { class: "number extra" }, wins),
    h("td", { class: "number extra" }, timeouts),
    h("td", { class: "number score" }, score === null ? "–" : percent(score)),
    h("td", { class: "bar" }, score !== null && intervalBar(low, score, high, `${percent(low)} – ${percent(high)}`)),
  );
}

/** On a projector, which nobody can scroll, long standings stand side by side. */
export function standingsTables(standings, myEntrantId, isProjected) {
  const columns = [
    ["number extra", t("standings.games")],
    ["number extra", t("standings.wins")],
    ["number extra", t("standings.timeouts")],
    ["number score", t("standings.score")],
    ["bar", t("standings.interval")],
  ];
  const parts = isProjected ? Math.min(2, Math.ceil(standings.length / ROWS_IN_ONE_COLUMN)) : 1;
  const length = Math.ceil(standings.length / parts);
  const table = (part) => {
    const rows = standings.slice(part * length, (part + 1) * length);
    return rankingTable(t("standings.title"), columns, rows.map((standing) => row(standing, myEntrantId)));
  };
  return h("div", { class: "side-by-side", "--rows": length }, range(parts).map(table));
}
