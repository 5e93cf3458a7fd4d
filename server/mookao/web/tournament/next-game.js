// Takes an entrant to each of their games.

import { changes } from "../client/changes.js";
import { playsInPerson } from "../client/follow.js";
import { get, getAll } from "../client/http.js";
import { goTo } from "../client/links.js";
import { recall, remember } from "../client/storage.js";
import { isDue } from "../game/row.js";

const PAUSE_MS = 1500;
const LONG_PAUSE_MS = 3000;

/** An entrant's clock runs whether or not its tab is seen. */
const ownChanges = (tournamentId, more) =>
  changes({ pauseMs: PAUSE_MS, topics: () => ["me"], matters: ({ data }) => data.tournament_id === tournamentId, whileHidden: () => true, ...more });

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
  for await (const _ of ownChanges(tournamentId)) {
    const game = await currentGame(tournamentId, playerId);
    if (game) return game;
  }
}

/** Where a table's games run side by side, this leaves a game when only another is waiting for the entrant. */
export async function switchToDueGame(shown, playerId) {
  const { id, tournament_id: tournamentId } = shown;
  if ((await get(`/tournaments/${tournamentId}`)).parallel_games === 1) return;
  for await (const _ of ownChanges(tournamentId, { games: () => [shown] })) {
    const games = await liveGames(tournamentId, playerId);
    const due = games.filter((game) => isDue(game, playerId)).map((game) => game.id);
    if (!games.some((game) => game.id === id)) return;
    if (due.length && !due.includes(id)) return goTo({ game: due[0] });
  }
}

/**
 * Calls `onNews(tournament)` until it is over. If `me` gets a new game there, this leads to it.
 * While `wantsResults()`, a change in the standings is news too, as when a game is voided.
 */
export async function followTournament(id, me, onNews, wantsResults) {
  const isMyGame = ({ event, data }) => me && event === "game.started" && data.seats.some((seat) => seat.player_id === me.id);
  const matters = (notice) => notice.event.startsWith("tournament.") || isMyGame(notice) || (notice.event === "standings.changed" && wantsResults());
  for await (const _ of changes({ pauseMs: LONG_PAUSE_MS, topics: () => [`tournament:${id}`], matters, whileHidden: () => Boolean(me) })) {
    const tournament = await get(`/tournaments/${id}`);
    await onNews(tournament);
    if (tournament.ended_at) return;
    const game = me && (await liveGames(id, me.id)).find((one) => !wasShown(one));
    if (game) await goTo({ game: game.id });
  }
}
