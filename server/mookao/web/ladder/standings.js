// A ladder's standings, with every rating's interval drawn on one scale.

import { botTag } from "../game/seats.js";
import { decimal, percent, t } from "../text/i18n.js";
import { projectedRow } from "../tournament/projector.js";
import { entrantName, intervalBar, rankingTable } from "../tournament/standings.js";
import { h } from "../ui/dom.js";
import { interval, mishaps, rating } from "./words.js";

/** Returns a function from a rating to its place between 0 and 1. The wide intervals of unranked versions may run off the scale. */
function scaleFor(rows) {
  const rated = rows.filter((row) => row.rating !== null);
  const sure = rated.filter((row) => row.rank !== null && !row.bot);
  const ends = [...(sure.length ? sure : rated).flatMap((row) => row.rating_interval), ...rated.map((row) => row.rating)];
  const [least, most] = [Math.min(...ends) - 5, Math.max(...ends) + 5];
  return (value) => Math.max(0, Math.min(1, (value - least) / (most - least)));
}

const gamesSoFar = (row, ladder) =>
  row.rank === null && !row.bot && t("ladder.games_so_far", { games: decimal(row.games), needed: decimal(ladder.games_per_version) });

function nameCell(row, rows, ladder, open) {
  const name = h("bdi", {}, entrantName(row));
  const notes = [
    rows.some((other) => other !== row && other.name === row.name) && row.external_id,
    gamesSoFar(row, ladder),
    !row.online && ladder.status !== "finished" && t("ladder.offline"),
    ...mishaps(row),
  ].filter(Boolean);
  const who = row.bot || row.name === null ? name : h("button", { class: "opens", "data-key": row.player_id, title: t("ladder.versions"), onclick: () => open(row) }, name);
  return h("th", { scope: "row" }, h("span", { class: "who" }, botTag(row), who), notes.length > 0 && h("small", {}, notes.join(" · ")));
}

const barOn = (place, row) =>
  row.rating !== null && intervalBar(...[row.rating_interval[0], row.rating, row.rating_interval[1]].map(place), interval(row.rating_interval));

export function projectedStandings(rows, ladder) {
  const place = scaleFor(rows);
  const mark = (words) => words && h("small", {}, words);
  return rows.map((row) => projectedRow(row, mark(gamesSoFar(row, ladder)), row.member_rank, rating(row.rating), barOn(place, row)));
}

/** `open(row)` shows an entrant's versions. */
export function standingsTable(rows, ladder, me, open) {
  const place = scaleFor(rows);
  return rankingTable(t("standings.title"), rows, {
    isMine: (row) => row.player_id === me.id,
    rankOf: (row) => row.member_rank,
    nameCellOf: (row) => nameCell(row, rows, ladder, open),
    columns: [
      ["number extra", t("standings.games"), (row) => decimal(row.games)],
      ["number extra", t("standings.score"), (row) => (row.score === null ? "–" : percent(row.score))],
      ["number score", t("leaderboard.rating"), (row) => rating(row.rating)],
      ["bar", t("standings.interval"), (row) => barOn(place, row)],
    ],
  });
}
