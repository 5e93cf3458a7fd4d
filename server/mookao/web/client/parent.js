// What the embedded table tells the site that frames it.

import { isOver } from "./follow.js";
import { Problem, connection, get, serverNow, sleep } from "./http.js";
import { query } from "./links.js";
import { follow, isFollowed } from "./live.js";
import { isEmbedded } from "./place.js";

const RECHECK_MS = 1000; // the clocks may differ by that much

let lastTold = null;

/** A message goes to any origin: only those that the operator allows can be the parent, and none holds a secret. */
function tell(type, fields = {}) {
  const message = { source: "mookao", type, game_id: query.get("game"), ...fields };
  if (!isEmbedded || JSON.stringify(message) === lastTold) return;
  lastTold = JSON.stringify(message);
  window.parent.postMessage(message, "*");
}

export function tellOfGame(game, hand) {
  const seat = hand?.seat ?? null;
  if (isOver(game)) return tell("result", { seat, status: game.status, result: game.result });
  if (!game.table) return tell("waiting", { seat });
  const { to_move, deadline } = game.table;
  tell("turn", { seat, to_move, mine: to_move === seat, deadline });
}

export function tellOfProblem({ status, code, detail }) {
  if (status !== 401) tell("error", { code, detail });
}

connection.addEventListener("unauthorized", () => tell("token_expired"));

/** After the game's end only an open connection hears that the token has ended. Without one, this asks when it runs out. */
export async function watchToken({ expires_at }) {
  follow("me", () => {});
  await sleep(Date.parse(expires_at) - serverNow());
  try {
    while (!isFollowed("me") && (await get("/players/me"))) await sleep(RECHECK_MS);
  } catch (problem) {
    if (!(problem instanceof Problem)) throw problem;
  }
}
