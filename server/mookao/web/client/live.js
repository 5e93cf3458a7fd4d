// The tab's one WebSocket. While a topic isn't followed, for whatever reason, its listeners ask over HTTP instead.
// So the page needn't tell a proxy that forbids WebSockets from a server that is away, and HTTP reports every refusal.

import { connection, noteServer } from "./http.js";
import { root } from "./place.js";
import { currentToken } from "./session.js";

const FIRST_BACKOFF_MS = 500;
const MAX_BACKOFF_MS = 60_000;
const QUIET_MS = 20_000;
const PATIENCE_MS = 8000; // for the handshake, and for a pong

const topics = new Map(); // by name: {listeners, options, isFollowed}
let socket = null;
let isReady = false;
let isPinging = false;
let hasConnected = false;
let isTokenRefused = false;
let backoff = FIRST_BACKOFF_MS;
let timer; // for the one thing that is due next: to connect, to ping, or to give up

function next(work, ms) {
  clearTimeout(timer);
  timer = setTimeout(work, ms);
}

const send = (message) => socket.send(JSON.stringify(message));

function ask(name) {
  if (isReady && topics.has(name)) send({ type: "follow", topic: name, ...topics.get(name).options() });
}

function connect() {
  hasConnected = true;
  socket = new WebSocket(`${location.origin.replace("http", "ws")}${root}v1/live`);
  socket.onopen = () => send({ type: "hello", token: currentToken() ?? undefined });
  socket.onmessage = ({ data }) => receive(JSON.parse(data));
  socket.onclose = drop;
  next(drop, PATIENCE_MS);
}

function hangUp() {
  clearTimeout(timer);
  if (socket) Object.assign(socket, { onopen: null, onmessage: null, onclose: null }).close();
  [socket, isReady] = [null, false];
}

function drop() {
  hangUp();
  for (const name of topics.keys()) tell(name, { type: "lost" });
  if (!isTokenRefused) next(connect, backoff * (0.5 + Math.random()));
  backoff = Math.min(backoff * 2, MAX_BACKOFF_MS);
}

/** Finds out whether the line is dead, which may otherwise take the browser many minutes. */
export function checkLine() {
  if (!isReady || isPinging) return;
  isPinging = true;
  send({ type: "ping" });
  next(drop, PATIENCE_MS);
}

function tell(name, message) {
  const topic = topics.get(name);
  if (!topic) return;
  topic.isFollowed = message.type !== "lost";
  for (const hear of topic.listeners) hear(message);
}

function receive(message) {
  const { type, status, retry_after: seconds = 1 } = message;
  const name = message.topic ?? (message.game_id && `game:${message.game_id}`);
  isPinging = false;
  next(checkLine, QUIET_MS);
  if (type === "ready") {
    isReady = true;
    noteServer(false);
    for (const wanted of topics.keys()) ask(wanted);
  } else if (type !== "problem") {
    backoff = FIRST_BACKOFF_MS;
    tell(name, message);
  } else if (name) {
    tell(name, { type: "lost" });
    if (status === 429 || status >= 500) setTimeout(() => isFollowed(name) || ask(name), seconds * 1000 * (1 + Math.random()));
  } else if (status === 401 || status === 403) {
    isTokenRefused = true;
    if (status === 401) connection.dispatchEvent(new Event("unauthorized"));
  }
}

/** Connects or pings without waiting for the timer, since the network may have come or gone. */
function hurry() {
  if (socket) checkLine();
  else if (topics.size && !isTokenRefused) connect();
}

addEventListener("online", hurry);
addEventListener("visibilitychange", () => document.hidden || hurry());
addEventListener("pagehide", hangUp);
connection.addEventListener("back", hurry);

export const isFollowed = (name) => Boolean(topics.get(name)?.isFollowed);

/**
 * Calls `hear` with each message of a topic, and with `{type: "lost"}` when they stop. Returns a function that ends this.
 * `options()` gives the other fields of each `follow`. Listeners who share a topic share those of the first.
 */
export function follow(name, hear, options = () => ({})) {
  if (!topics.has(name)) topics.set(name, { listeners: new Set(), options, isFollowed: false });
  const { listeners } = topics.get(name);
  listeners.add(hear);
  if (!hasConnected) connect();
  ask(name);
  return () => {
    listeners.delete(hear);
    if (listeners.size) return;
    topics.delete(name);
    if (isReady) send({ type: "unfollow", topic: name });
  };
}
