// A browser opens six connections to a host, across all its tabs. So only the three used last hold one open.

const MOST_WAITING = 3;

const channel = new BroadcastChannel("mookao");
const me = Math.random();
const usedSince = new Set();
let right = new AbortController();

function claim() {
  usedSince.clear();
  if (right.signal.aborted) right = new AbortController();
  channel.postMessage({ tab: me, isClosing: false });
}

channel.onmessage = ({ data: { tab, isClosing } }) => {
  if (isClosing) usedSince.delete(tab);
  else usedSince.add(tab);
  if (usedSince.size >= MOST_WAITING) right.abort();
  else if (right.signal.aborted) right = new AbortController();
};

let hasClaimed = false;

/** Returns a signal that is aborted once this tab may wait no longer, or is already. */
export function rightToWait() {
  if (!hasClaimed) {
    hasClaimed = true;
    claim();
    addEventListener("focus", claim);
    addEventListener("visibilitychange", () => document.hidden || claim());
    addEventListener("pagehide", () => channel.postMessage({ tab: me, isClosing: true }));
  }
  return right.signal;
}
