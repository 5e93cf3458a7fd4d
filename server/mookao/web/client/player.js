// Signing in and out. Each change starts from what the browser holds now, and never from what a page last saw.

import { Problem, get, getAs, post } from "./http.js";
import { addressToken, beginVisit, endVisit, guest, recallOwn, secretInAddress, startSession, useSignedIn } from "./session.js";
import { namesIn, recall, remember } from "./storage.js";

/** Sends "player", with one who has just signed in on this page. */
export const arrivals = new EventTarget();

/** Returns the player of this token, with its `token`; or null. */
export async function playerOf(token) {
  try {
    return token ? { ...(await getAs(token, "/players/me")), token } : null;
  } catch (problem) {
    if (problem.status === 401) return null;
    throw problem;
  }
}

/** Signs this token out, as a guest's or a kept one, and leaves anyone else's alone. */
function dropToken(token) {
  if (guest()?.token === token) endVisit();
  if (recall("token") === token) remember("token", null);
}

/** Returns the player who is signed in, or null. One whose token the server no longer knows is signed out, and a guest is told. */
export async function whoAmI() {
  const token = await startSession();
  if (addressToken) return { ...(await get("/players/me")), token };
  const me = await playerOf(token);
  if (me || !token) return me;
  const wasGuest = guest()?.token === token;
  dropToken(token);
  if (!wasGuest || secretInAddress()) return whoAmI();
  useSignedIn();
  throw new Problem({ status: 401, code: "unauthorized" });
}

/** Lists `{id, name, token}` for each who is kept here, and isn't signed in. */
export const othersHere = () => recall("others") ?? [];

/** Signs `next` in for good, or nobody. Whoever was kept here until now stays among the others. */
export async function keep(next) {
  const leaving = await playerOf(recall("token"));
  const others = othersHere().filter(({ id }) => id !== leaving?.id && id !== next?.id);
  const stays = leaving && leaving.id !== next?.id && leaving.token === recall("token");
  remember("others", stays ? [...others, { id: leaving.id, name: leaving.name, token: leaving.token }] : others);
  if (next && guest()?.id === next.id) remember(`own.${next.id}`, recallOwn(next));
  remember("token", next?.token ?? null);
  endVisit();
}

/** Signs a player in for this visit, unless she is kept here already or asks to be. This page goes on as her. */
export async function become(next, isOwnDevice = false) {
  const isKept = next.token === recall("token") || othersHere().some(({ id }) => id === next.id);
  if (isOwnDevice || isKept) await keep(next);
  else if (guest()?.token !== next.token) beginVisit(next);
  useSignedIn();
  arrivals.dispatchEvent(new CustomEvent("player", { detail: next }));
  return next;
}

/** Leaves nothing of this player in the browser. */
export function forget({ id, token }) {
  dropToken(token);
  remember("others", othersHere().filter((other) => other.id !== id));
  remember(`own.${id}`, null);
  remember(`key-saved.${id}`, null);
  // Release 1.1.0 didn't note whose links it kept, so those go with the last player.
  const unowned = recall("token") || othersHere().length ? [] : namesIn("localStorage").filter((name) => /^token(s|-dates)\./.test(name));
  for (const name of unowned) remember(name, null);
}

let madeHere = null; // by a form that was then refused, and may be sent again

/** Takes a form's fields, and returns the new player if a name was typed. It never renames whoever is signed in. */
export async function signIn(fields) {
  const name = fields.name?.value.trim();
  if (!name) return null;
  if (madeHere?.name !== name) madeHere = await post("/players", { name, kind: "human" });
  return become(madeHere, fields.own_device.checked);
}

export const noteKeySaved = (me) => remember(`key-saved.${me.id}`, true);
