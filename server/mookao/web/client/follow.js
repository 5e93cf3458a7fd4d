// Following a game. Events say that something happened, and what; the Game or Hand says how things stand.

import { withoutIdleEffects } from "./effects.js";
import { Nap, get, getOrNull, getUntil } from "./http.js";
import { follow, isFollowed } from "./live.js";

const HISTORY = 60; // events shown from before the visitor came
const EVENTS_AT_ONCE = 100;
const WAIT_SECONDS = 25;
const SHORT_POLL_MS = 1500;
const TIME_TO_CONNECT_MS = 1000;

export const isOver = (game) => game.status === "finished" || game.status === "aborted";

/** A player doesn't play in person if the club's host plays its seat. */
export const playsInPerson = (game, playerId) => game.seats.some((seat) => seat.player_id === playerId && !seat.hosted);

/** Before the start, a seat may have been lost since the Game was read. An event will say so. */
const handIn = (game, path) => getOrNull(`${path}/hands/me`, ({ status }) => game.status === "waiting" && [403, 404].includes(status));

/** Somebody who has several seats is shown the one that is to move, as in `hands/me`. */
const handToShow = ({ hands, table }) => hands.find(({ seat }) => seat === table?.to_move) ?? hands[0] ?? null;

const withState = (game, { status, version, table, result }) => ({ ...game, status, version, table, result });

/** Keeps one game up to date: from the live connection, or else over HTTP. Either may bring what the other has brought. */
class Follower {
  hand = null;
  pushed = []; // events that aren't shown yet
  state = null; // how things stand after them, once the server has said so
  nap = new Nap();
  longPoll = null;

  constructor(game, playerId) {
    Object.assign(this, { game, playerId, path: `/games/${game.id}`, topic: `game:${game.id}` });
    this.after = Math.max(0, game.version - HISTORY);
  }

  get isSeated() {
    return Boolean(this.playerId) && playsInPerson(this.game, this.playerId);
  }

  get isDone() {
    return isOver(this.game) && this.after >= this.game.version;
  }

  /** Ends a wait that is no longer the right one. */
  wake = () => {
    this.nap.end();
    if (isFollowed(this.topic) || !document.hasFocus()) this.longPoll?.abort();
  };

  hear = ({ type, events, state = null }) => {
    if (type === "events") Object.assign(this, { pushed: [...this.pushed, ...events], state });
    if (type === "following") Object.assign(this, { pushed: [], state: null });
    this.wake();
  };

  news(events) {
    this.after = events.at(-1)?.seq ?? this.after;
    return { game: this.game, hand: this.hand, events: withoutIdleEffects(events) };
  }

  async readEvents(wait, signal) {
    return (await getUntil(signal, `${this.path}/events`, { after: this.after, limit: EVENTS_AT_ONCE, wait }))?.items ?? [];
  }

  /** Reads how things stand after these events. While it is being played, a Hand has all of a Game that changes. */
  async readState(events) {
    if (events.at(-1)?.seq > this.game.version && !(this.hand && this.game.status === "playing")) this.game = await get(this.path);
    this.hand = this.isSeated ? await handIn(this.game, this.path) : null;
    if (this.hand && this.game.status === "playing") this.game = withState(this.game, this.hand);
    return this.news(events);
  }

  /**
   * Waits for events over HTTP, and may return none. A browser opens six HTTP/1.1 connections to a host, across all its
   * tabs and frames. So only the page that has the focus holds one open.
   */
  async poll() {
    if (!document.hasFocus()) {
      await this.nap.take(SHORT_POLL_MS);
      return isFollowed(this.topic) ? [] : this.readEvents();
    }
    this.longPoll = new AbortController();
    return this.readEvents(WAIT_SECONDS, this.longPoll.signal);
  }

  /** Returns null if the state that was pushed is nothing new. */
  async takePushed() {
    const { state } = this;
    const events = this.pushed.filter(({ seq }) => seq > this.after);
    this.state = null;
    // A kept seat may be opened to anybody, which is no event.
    if (!events.length && this.game.status === "waiting" && state.version === this.game.version) {
      this.game = { ...this.game, seats: state.seats };
      return this.news([]);
    }
    // The state isn't all of a Game, and the rest may change until the start.
    if (events.length && this.game.status === "waiting") this.game = await get(this.path);
    // HTTP may have been ahead. The events then wait for the state that follows.
    if (!events.length || state.version < this.game.version) return null;
    this.pushed = this.pushed.filter(({ seq }) => seq > state.version);
    this.game = withState(this.game, state);
    this.hand = this.isSeated ? handToShow(state) : null;
    return this.news(events);
  }

  /** Waits a while, and returns the news or null. */
  async next() {
    if (this.state) return this.takePushed();
    if (isFollowed(this.topic)) return this.nap.take().then(() => null);
    const events = await this.poll();
    return events.length ? this.readState(events) : null;
  }
}

/** Yields `{game, hand, events}` now and after every change, until the game is over. A spectator's hand is null. */
export async function* followGame(id, playerId) {
  const follower = new Follower(await get(`/games/${encodeURIComponent(id)}`), playerId);
  // The first view doesn't wait for the connection, which a proxy may leave hanging.
  const first = await follower.readState(await follower.readEvents());
  if (follower.isDone) return yield first;
  const stopListening = follow(follower.topic, follower.hear, () => ({ after: follower.after, state: true }));
  addEventListener("blur", follower.wake);
  try {
    yield first;
    if (!isFollowed(follower.topic)) await follower.nap.take(TIME_TO_CONNECT_MS);
    while (!follower.isDone) {
      const news = await follower.next();
      if (news) yield news;
    }
  } finally {
    stopListening();
    removeEventListener("blur", follower.wake);
  }
}
