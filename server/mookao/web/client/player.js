// Signing in: a name is all it takes. A browser keeps the key of everybody who has played in it.

import { Problem, get, getOrNull, post } from "./http.js";
import { currentToken, dropFromAddress, fragment, linkToken, recall, remember, useToken } from "./session.js";

/** Returns the player of this token, which the page then uses; or null. */
async function tryToken(token) {
  useToken(token);
  const me = token ? await getOrNull("/players/me", ({ status }) => status === 401) : null;
  if (!me) useToken(null);
  return me;
}

/** Returns the visitor's player, or null. A saved token that the server no longer knows is forgotten. */
export async function whoAmI() {
  if (linkToken) return get("/players/me");
  const token = recall("token");
  const me = await tryToken(token);
  if (token && !me) remember("token", null);
  return me;
}

/** Lists `{id, name, token}` for each who was signed in here before. */
export const othersHere = () => recall("others") ?? [];

/** Signs `next` in, or nobody. `leaving` can come back later. Both have their `token`. */
export function changePlayer(leaving, next) {
  const others = othersHere().filter(({ id }) => id !== leaving?.id && id !== next?.id);
  const stays = leaving && leaving.id !== next?.id;
  remember("others", stays ? [...others, { id: leaving.id, name: leaving.name, token: leaving.token }] : others);
  remember("token", useToken(next?.token ?? null));
}

export const withToken = (me) => me && { ...me, token: currentToken() };

/** Takes a form's fields. A name that was typed is a new player's: it never renames whoever is signed in. */
export async function signIn(fields) {
  const name = fields.name?.value.trim();
  if (!name) return;
  const me = withToken(await whoAmI());
  if (me?.name !== name) changePlayer(me, await post("/players", { name, kind: "human" }));
}

export const isKeySaved = (me) => Boolean(linkToken || recall(`key-saved.${me.id}`));
export const noteKeySaved = (me) => remember(`key-saved.${me.id}`, true);

/** A link with `#key=` moves a player into this browser for good, and leaves the address bar. */
export async function takeKeyFromAddress() {
  if (!fragment.has("key") || linkToken) return;
  const key = fragment.get("key");
  dropFromAddress("key");
  const [before, me] = [withToken(await whoAmI()), withToken(await tryToken(key))];
  if (!me) throw new Problem({ status: 401, code: "wrong_key" });
  changePlayer(before, me);
  noteKeySaved(me);
}
