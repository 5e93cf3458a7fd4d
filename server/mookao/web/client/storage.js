// What this browser remembers: in `localStorage` for all its tabs, or in `sessionStorage` for one.

import { isEmbedded, root } from "./place.js";

const unsaved = new Map(); // for the embedded table, and for browsers that refuse storage

// Servers under two paths of one host share a storage, but not their players.
export const keyOf = (name) => `mookao${root === "/" ? "" : root}.${name}`;

function isStorageAllowed() {
  try {
    return Boolean(localStorage && sessionStorage);
  } catch {
    return false;
  }
}

export const hasStorage = !isEmbedded && isStorageAllowed();

export const recall = (name, store = "localStorage") => (hasStorage ? JSON.parse(window[store].getItem(keyOf(name))) : null) ?? unsaved.get(name) ?? null;

/** A `value` of null forgets it. */
export function remember(name, value, store = "localStorage") {
  unsaved.delete(name);
  try {
    if (!hasStorage) unsaved.set(name, value);
    else if (value === null) window[store].removeItem(keyOf(name));
    else window[store].setItem(keyOf(name), JSON.stringify(value));
  } catch {
    unsaved.set(name, value); // the storage is full
  }
}

/** Lists the names of what is remembered. */
export const namesIn = (store) =>
  hasStorage ? Object.keys(window[store]).filter((key) => key.startsWith(keyOf(""))).map((key) => key.slice(keyOf("").length)) : [];
