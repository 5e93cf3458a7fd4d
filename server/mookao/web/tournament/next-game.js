// Takes an entrant to each of their games.

import { playsInPerson } from "../client/follow.js";
import { get, getAll, sleep } from "../client/http.js";
import { goTo } from "../client/links.js";

const POLL_MS = 1500;

async function liveGames(tournamentId, playerId) {
  const games = await getAll("/games", { mine: true, status: "playing" });
  return games.filter((game) => game.tournament_id === tournamentId && playsInPerson(game, playerId)).reverse();
}

const isDue = ({ seats, table }, playerId) => seats[table.to_move].player_id === playerId;

/** The game that the entrant should be at, if there is one. */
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

/** Where a table's games run side by side: leaves this one when only another is waiting for the entrant. */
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
