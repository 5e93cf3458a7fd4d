// Takes an entrant to each of their games.

import { playsInPerson } from "../client/follow.js";
import { get, getAll, sleep } from "../client/http.js";
import { goTo } from "../client/links.js";
import { recall, remember } from "../client/session.js";
import { isDue } from "../game/row.js";

const POLL_MS = 1500;
const SLOW_POLL_MS = 3000;

async function liveGames(tournamentId, playerId) {
  const games = await getAll("/games", { mine: true, status: "playing" });
  return games.filter((game) => game.tournament_id === tournamentId && playsInPerson(game, playerId)).reverse();
}

/** A tab leads its entrant to each game once. After that she may look at the standings, or press Back. */
export const noteShown = (game) => remember(`shown.${game.id}`, true, "sessionStorage");
export const wasShown = (game) => Boolean(recall(`shown.${game.id}`, "sessionStorage"));

/** Finds the game that the entrant should be at, if there is one. */
export async function currentGame(tournamentId, playerId) {
  const games = await liveGames(tournamentId, playerId);
  return games.find((game) => isDue(game, playerId)) ?? games[0];
}

export async function nextGame(tournamentId, playerId) {
  for (;;) {
    const game = await currentGame(tournamentId, playerId);
    if (game) return game;
    await sleep(POLL_MS);
  }
}

/** Where a table's games run side by side, this leaves a game when only another is waiting for the entrant. */
export async function switchToDueGame({ id, tournament_id: tournamentId }, playerId) {
  const tournament = await get(`/tournaments/${tournamentId}`);
  while (tournament.parallel_games > 1) {
    await sleep(POLL_MS);
    const games = await liveGames(tournamentId, playerId);
    const due = games.filter((game) => isDue(game, playerId)).map((game) => game.id);
    if (!games.some((game) => game.id === id)) return;
    if (due.length && !due.includes(id)) return goTo({ game: due[0] });
  }
}

/** Calls `onNews(tournament)` until it is over. If `me` gets a new game there, this leads to it. */
export async function followTournament(id, me, onNews = () => {}) {
  for (;;) {
    const tournament = await get(`/tournaments/${id}`);
    onNews(tournament);
    if (tournament.ended_at) return;
    const game = me && (await liveGames(id, me.id)).find((one) => !wasShown(one));
    if (game) await goTo({ game: game.id });
    await sleep(SLOW_POLL_MS);
  }
}
