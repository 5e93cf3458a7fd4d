// What this browser remembers, and whose token it sends.

import { isEmbedded, root } from "./place.js";

export const fragment = new URLSearchParams(location.hash.slice(1));

export function dropFromAddress(secret) {
  fragment.delete(secret);
  history.replaceState(null, "", `${location.pathname}${location.search}${String(fragment) && "#"}${fragment}`);
}

const unsaved = new Map(); // for the embedded table, and for browsers that refuse storage

// Servers under two paths of one host share a storage, but not their players.
const keyOf = (name) => `mookao${root === "/" ? "" : root}.${name}`;

export function recall(name, store = "localStorage") {
  try {
    return (isEmbedded ? null : JSON.parse(window[store].getItem(keyOf(name)))) ?? unsaved.get(name) ?? null;
  } catch {
    return unsaved.get(name) ?? null;
  }
}

export function remember(name, value, store = "localStorage") {
  try {
    if (isEmbedded) unsaved.set(name, value);
    else window[store].setItem(keyOf(name), JSON.stringify(value));
  } catch {
    unsaved.set(name, value);
  }
}

/** A join link's token is never saved: on a shared computer it signs in one tab, and replaces nobody's own. */
export const linkToken = fragment.get("token");

// The token is read once, so that a game goes on here when somebody else signs in in another tab.
let token = linkToken ?? recall("token");

// It is encoded, because `fetch` throws on a header with whatever a chat app may have stuck to the link.
export const currentToken = () => token && encodeURI(token);

/** Sends "token" when the page's token is set. */
export const session = new EventTarget();

/** Changes the token for this page alone. */
export function useToken(another) {
  token = another;
  session.dispatchEvent(new Event("token"));
  return token;
}
