// Following a game. Events say that something happened, and what; the Game or Hand says how things stand.

import { withoutIdleEffects } from "./effects.js";
import { get, getOrNull, waitFor } from "./http.js";

const HISTORY = 60; // events shown from before the visitor came

export const isOver = (game) => game.status === "finished" || game.status === "aborted";

/** A player doesn't play in person if the club's host plays its seat. */
export const playsInPerson = (game, playerId) => game.seats.some((seat) => seat.player_id === playerId && !seat.hosted);

/** Before the start, a seat may have been lost since the Game was read. An event will say so. */
const handIn = (game, path) => getOrNull(`${path}/hands/me`, ({ status }) => game.status === "waiting" && [403, 404].includes(status));

/** Yields `{game, hand, events}` now and after every change, until the game is over. A spectator's hand is null. */
export async function* followGame(id, playerId) {
  const path = `/games/${encodeURIComponent(id)}`;
  let game = await get(path);
  let after = Math.max(0, game.version - HISTORY);
  let hand = null;
  for (let read = get; ; read = waitFor) {
    const { items: events } = await read(`${path}/events`, { after, limit: 100 });
    if (read === waitFor && !events.length) continue;
    after = events.at(-1)?.seq ?? after;
    // While it is being played, a Hand has all of a Game that changes.
    if (after > game.version && !(hand && game.status === "playing")) game = await get(path);
    const isSeated = playerId && playsInPerson(game, playerId);
    hand = isSeated ? await handIn(game, path) : null;
    if (hand && game.status === "playing") {
      const { status, version, table, result } = hand;
      game = { ...game, status, version, table, result };
    }
    yield { game, hand, events: withoutIdleEffects(events) };
    if (isOver(game) && after >= game.version) return;
  }
}
