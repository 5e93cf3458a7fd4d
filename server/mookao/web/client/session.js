// What this browser remembers, and whose token it sends.

export const fragment = new URLSearchParams(location.hash.slice(1));

const unsaved = new Map(); // for browsers that refuse storage

export function recall(name, store = "localStorage") {
  try {
    return JSON.parse(window[store].getItem(`mookao.${name}`)) ?? unsaved.get(name) ?? null;
  } catch {
    return unsaved.get(name) ?? null;
  }
}

export function remember(name, value, store = "localStorage") {
  try {
    window[store].setItem(`mookao.${name}`, JSON.stringify(value));
  } catch {
    unsaved.set(name, value);
  }
}

/** A join link's token is never saved: on a shared computer it signs in one tab, and replaces nobody's own. */
export const linkToken = fragment.get("token");

// Encoded, because `fetch` throws on a header with whatever a chat app may have stuck to the link.
export const currentToken = () => (linkToken ? encodeURI(linkToken) : recall("token"));
