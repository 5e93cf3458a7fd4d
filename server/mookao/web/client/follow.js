// Following a game. Events say that something happened, and what; the Game or Hand says how things stand.

import { get } from "./http.js";

const HISTORY = 60; // events shown from before the visitor came

export const isOver = (game) => game.status === "finished" || game.status === "aborted";

/** Yields `{game, hand, events}` now and after every change, until the game is over. A spectator's hand is null. */
export async function* followGame(id, playerId) {
  const path = `/games/${encodeURIComponent(id)}`;
  let game = await get(path);
  let after = Math.max(0, game.version - HISTORY);
  let hand = null;
  for (let wait = 0; ; wait = 25) {
    const { items: events } = await get(`${path}/events`, { after, wait, limit: 100 });
    if (wait && !events.length) continue;
    after = events.at(-1)?.seq ?? after;
    // While it is being played, a Hand has all of a Game that changes.
    if (after > game.version && !(hand && game.status === "playing")) game = await get(path);
    const isSeated = playerId && game.seats.some((seat) => seat.player_id === playerId);
    hand = isSeated ? await get(`${path}/hands/me`) : null;
    if (hand && game.status === "playing") {
      const { status, version, table, result } = hand;
      game = { ...game, status, version, table, result };
    }
    yield { game, hand, events };
    if (isOver(game) && after >= game.version) return;
  }
}
