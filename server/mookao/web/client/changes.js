// Tells a screen when to read again what it shows.

import { Nap, sleep } from "./http.js";
import { follow, isFollowed } from "./live.js";

const GATHER_MS = 100; // one change often makes several notices
const READS_IN_A_BURST = 3;
const BETWEEN_FULL_READS_MS = 15_000; // without a live connection
const MOST_GAMES_FOLLOWED = 100;
const MOST_HEARD_BETWEEN_READS = 20;

/** Nothing tells of who has come online or gone, so a screen that shows it reads again this often. */
export const PRESENCE_MS = 30_000;

/**
 * Yields whenever something may have changed, and first when it has begun to listen. Where there is no live connection,
 * it yields after every pause instead. The value is false when that is only a guess, so that long lists needn't be read.
 *
 * - `pauseMs`: however many notices come, it yields once in this time, after a first few.
 * - `topics()` names the topics, and `matters(notice)` picks among their notices.
 * - `games()` gives Games, any later event of which is a change.
 * - `rereadIn()` gives the milliseconds until something changes by time alone.
 * - `whileHidden()` says whether to go on in a hidden tab. Otherwise changes wait until it is seen.
 *
 * The functions are asked again after each yield.
 */
export async function* changes({ pauseMs, topics, matters = () => true, games = () => [], rereadIn = () => Infinity, whileHidden = () => false }) {
  const nap = new Nap();
  const endings = new Map(); // by topic
  let [isStale, isFlooded, heard] = [false, false, 0];
  let [readInFullAt, allowedAt] = [performance.now(), -Infinity];

  const isListening = () => [...endings.keys()].every(isFollowed);

  function stopListening() {
    for (const end of endings.values()) end();
    endings.clear();
  }

  /** A bots' tournament makes hundreds of notices a second. The server is spared those that one read will cover. */
  function note(isChange, isNews) {
    isStale ||= isChange;
    isFlooded ||= isNews && ++heard >= MOST_HEARD_BETWEEN_READS;
    if (isFlooded) stopListening();
    nap.end();
  }

  const hearTopic = (message) => (message.type === "notice" ? note(matters(message), true) : note(message.type === "following", false));
  const hearGame = ({ events = [] }) => note(events.length > 0, events.length > 0);

  function listen() {
    const wanted = new Map([
      ...topics().map((name) => [name, [hearTopic]]),
      ...games().slice(0, MOST_GAMES_FOLLOWED).map(({ id, version }) => [`game:${id}`, [hearGame, () => ({ after: version })]]),
    ]);
    for (const [name, end] of endings) if (!wanted.has(name) && endings.delete(name)) end();
    for (const [name, listener] of wanted) if (!endings.has(name)) endings.set(name, follow(name, ...listener));
  }

  /** It listens before it reads, so that no change slips in between. */
  async function listenAgain() {
    [isStale, isFlooded, heard] = [true, false, 0];
    listen();
    const until = performance.now() + pauseMs;
    while (!isListening() && performance.now() < until) await nap.take(until - performance.now());
  }

  async function untilDue() {
    const [guessAt, staleAt] = [pauseMs, rereadIn()].map((ms) => performance.now() + ms);
    for (;;) {
      const isHeldOff = document.hidden && !whileHidden();
      const dueAt = Math.min(staleAt, isListening() ? Infinity : guessAt);
      isStale ||= isFlooded || staleAt <= performance.now();
      if (!isHeldOff && (isStale || dueAt <= performance.now())) return;
      await nap.take(isHeldOff ? Infinity : dueAt - performance.now());
    }
  }

  addEventListener("visibilitychange", nap.end);
  try {
    for (;;) {
      if (!isFlooded) listen();
      await untilDue();
      allowedAt = Math.max(allowedAt + pauseMs, performance.now() - (READS_IN_A_BURST - 1) * pauseMs);
      // The pause is random, so that a whole class doesn't ask at one instant.
      await sleep(Math.max(allowedAt - performance.now(), GATHER_MS * (1 + Math.random())));
      if (isFlooded) await listenAgain();
      const inFull = isStale || performance.now() - readInFullAt >= BETWEEN_FULL_READS_MS;
      if (inFull) readInFullAt = performance.now();
      [isStale, heard] = [false, 0];
      yield inFull;
    }
  } finally {
    removeEventListener("visibilitychange", nap.end);
    stopListening();
  }
}
