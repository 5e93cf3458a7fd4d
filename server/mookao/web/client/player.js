// Signing in: a name is all it takes.

import { get, patch, post } from "./http.js";
import { currentToken, linkToken, remember } from "./session.js";

/** The visitor's player, or null. A saved token that the server no longer knows is forgotten. */
export async function whoAmI() {
  if (!currentToken()) return null;
  try {
    return await get("/players/me");
  } catch (problem) {
    if (problem.status !== 401 || linkToken) throw problem;
    remember("token", null);
    return null;
  }
}

/** Registers the visitor, or renames them. */
export async function signIn(name) {
  const me = await whoAmI();
  if (me) return me.name === name ? me : patch("/players/me", { name });
  const player = await post("/players", { name, kind: "human" });
  remember("token", player.token);
  return player;
}
