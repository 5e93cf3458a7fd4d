// The one place that speaks HTTP.

import { root } from "./place.js";
import { currentToken, noteServerAway, randomId } from "./session.js";

const TIMEOUT_MS = 35_000; // the longest long poll, and some
const LONGEST_TIMER_MS = 2 ** 31 - 1; // a longer one would fire at once
const MOST_ON_A_PAGE = 1000;
const FIRST_BACKOFF_MS = 250;
const MAX_BACKOFF_MS = 2000;
const SERVER_AWAY = [502, 503, 504];
const WORTH_READING_AGAIN = [...SERVER_AWAY, 429, 500];

/** A refusal is an RFC 9457 problem document, with `status`, `code`, `detail` and perhaps `reason`. */
export class Problem extends Error {
  constructor(document) {
    super(document.detail);
    Object.assign(this, document);
  }
}

/** Sends "lost" and "back" as the server goes and comes, and "unauthorized" when it refuses the token. */
export const connection = new EventTarget();

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** This is a sleep that `end()` cuts short. */
export class Nap {
  end = () => this.wake?.();

  async take(ms = Infinity) {
    let timer;
    await new Promise((resolve) => {
      this.wake = resolve;
      timer = setTimeout(resolve, Math.min(Math.ceil(ms), LONGEST_TIMER_MS));
    });
    clearTimeout(timer);
  }
}

/** Makes calls of `read` wait for each other, so that an older answer never covers a newer one. */
export function oneAtATime(read) {
  let queue = Promise.resolve();
  return (...values) => {
    const run = () => read(...values);
    return (queue = queue.then(run, run));
  };
}

let isLost = false;

export function noteServer(isAway) {
  if (isAway !== isLost) connection.dispatchEvent(new Event(isAway ? "lost" : "back"));
  isLost = noteServerAway(isAway);
}

let clockError = 0;

/** Deadlines are by the server's clock, and a phone's may be minutes out. */
export const serverNow = () => Date.now() + clockError;

function checkClock(response) {
  const error = Date.parse(response.headers.get("Date")) + 500 - Date.now();
  if (Math.abs(error - clockError) > 1500) clockError = error; // the header has whole seconds
}

function prepare(method, body, token = currentToken()) {
  const headers = {};
  const isJson = body !== undefined && !(body instanceof Blob);
  // It is encoded, because `fetch` throws on a header with whatever a chat app may have stuck to the link.
  if (token) headers.Authorization = `Bearer ${encodeURI(token)}`;
  if (method === "POST") headers["Idempotency-Key"] = randomId();
  if (body !== undefined) headers["Content-Type"] = isJson ? "application/json" : "application/octet-stream";
  return { method, headers, body: isJson ? JSON.stringify(body) : body, cache: "no-store" };
}

async function attempt(url, options) {
  const signal = AbortSignal.any([AbortSignal.timeout(TIMEOUT_MS), options.signal].filter(Boolean));
  try {
    const response = await fetch(url, { ...options, signal });
    checkClock(response);
    if ((options.method === "GET" ? WORTH_READING_AGAIN : SERVER_AWAY).includes(response.status)) return null;
    return { response, content: await response.arrayBuffer() };
  } catch {
    return null;
  }
}

/**
 * Tries until the server answers. That is safe because every try is the same request:
 * a move has its turn token, and whatever creates something has its Idempotency-Key.
 */
async function request(method, path, query = {}, body = undefined, { signal, token } = {}) {
  const search = new URLSearchParams(Object.entries(query).filter(([, value]) => value != null)).toString();
  const options = { ...prepare(method, body, token), signal };
  for (let backoff = FIRST_BACKOFF_MS; ; backoff = Math.min(backoff * 2, MAX_BACKOFF_MS)) {
    const answer = await attempt(`${root}v1${path}${search && "?"}${search}`, options);
    if (!answer && signal?.aborted) return null;
    if (answer || backoff > FIRST_BACKOFF_MS) noteServer(!answer);
    if (answer) return read(answer);
    await sleep(backoff * (0.5 + Math.random()));
  }
}

/** Returns the JSON, or else the file as a Blob. */
function read({ response, content }) {
  const isJson = response.headers.get("Content-Type")?.includes("json") && content.byteLength > 0;
  const document = isJson ? JSON.parse(new TextDecoder().decode(content)) : null;
  if (response.status === 401) connection.dispatchEvent(new Event("unauthorized"));
  if (!response.ok) throw new Problem({ detail: response.statusText, ...document, status: response.status, retryAfter: Number(response.headers.get("Retry-After")) });
  return document ?? new Blob([content]);
}

export const get = (path, query) => request("GET", path, query);
export const post = (path, body, query) => request("POST", path, query, body);
export const patch = (path, body) => request("PATCH", path, {}, body);
export const remove = (path) => request("DELETE", path);

/** This is `get`, but it gives null in place of a refusal that `isExpected(problem)` accepts. */
export const getOrNull = (path, isExpected) => get(path).catch((problem) => (isExpected(problem) ? null : Promise.reject(problem)));

/** This is `get`, but it gives null once `signal` is aborted. */
export const getUntil = (signal, path, query) => request("GET", path, query, undefined, { signal });

/** This is `get`, with another token than the page's. */
export const getAs = (token, path) => request("GET", path, {}, undefined, { token });

/** Sends one request that outlives the page. Nobody is left to hear the answer. */
export const removeOnLeaving = (path) => fetch(`${root}v1${path}`, { ...prepare("DELETE"), keepalive: true }).catch(() => {});

/** Reads the first `count` of a list, as `{items, hasMore}`. A list that has smaller pages needs its `limit` in `query`. */
export async function getFirst(path, query, count) {
  const items = [];
  let cursor = null;
  do {
    const page = await get(path, { ...query, limit: Math.min(query?.limit ?? MOST_ON_A_PAGE, count - items.length), cursor });
    items.push(...page.items);
    cursor = page.next_cursor;
  } while (cursor && items.length < count);
  return { items, hasMore: Boolean(cursor) };
}

/** Reads every page of a list. */
export const getAll = async (path, query) => (await getFirst(path, query, Infinity)).items;
