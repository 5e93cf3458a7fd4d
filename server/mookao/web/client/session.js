// Whose token the page sends. A browser has one player at a time, in all its tabs.
//
// A player who says that the device is hers is *kept*: her token is in localStorage. Anybody else is a *guest*, whose token
// is only in the sessionStorage of the open tabs, and goes with the last of them. Tabs hand it to each other on a channel.
// localStorage has just the random id of her visit, so that ending the visit ends it in tabs that are asleep or closed too.

import { root } from "./place.js";
import { hasStorage, keyOf, namesIn, recall, remember } from "./storage.js";

const AWAY_MS = 60_000; // a tab that is reopened, or comes back from another site, after longer than this has lost its guest
const HANDOVER_MS = 400; // a tab that answers later causes a reload

export const fragment = new URLSearchParams(location.hash.slice(1));

export function dropFromAddress(secret) {
  fragment.delete(secret);
  history.replaceState(null, "", `${location.pathname}${location.search}${String(fragment) && "#"}${fragment}`);
}

/** A page that has no storage, such as the embedded table, carries its token in its address. */
export const addressToken = hasStorage ? null : fragment.get("token");

/** A key and a join link differ only in this name. */
export const secretInAddress = () => !addressToken && ["key", "token"].find((name) => fragment.has(name));

const held = () => recall("guest", "sessionStorage");

/** Returns `{visit, id, token, own, changes}` while a guest is signed in, or else null. */
export const guest = () => (held()?.visit === recall("visit") ? held() : null);

/** `crypto.randomUUID` won't do: it is missing over plain HTTP, as on a classroom's network. */
export const randomId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** Forgets what this tab remembers of its last player, such as the cards that she had picked. */
function clearTab() {
  const kept = ["tab", guest() && "guest"];
  for (const name of namesIn("sessionStorage")) if (!kept.includes(name)) remember(name, null, "sessionStorage");
}

const signedInToken = () => addressToken ?? guest()?.token ?? recall("token");

let token; // undefined until `startSession`
let onHandover = () => {};
let isGoingOn = false; // to another of our pages
let isServerAway = false;

export const currentToken = () => token ?? null;

/** Makes this page act as whoever is signed in now. */
export function useSignedIn() {
  if (token !== undefined && token !== signedInToken()) clearTab();
  token = signedInToken();
  return token;
}

/** Says that the page is about to make way for another of ours, so no key is at risk. */
export const goOn = () => (isGoingOn = true);

export function reload() {
  goOn();
  location.reload();
}

/** If the player has changed, this takes her things off the screen at once, and loads the page again. */
export function followChange() {
  if (token === undefined || token === signedInToken()) return;
  document.body.replaceChildren();
  clearTab();
  reload();
}

const tabs = hasStorage ? new BroadcastChannel(keyOf("guest")) : null;

function share(value) {
  remember("guest", value, "sessionStorage");
  tabs?.postMessage(value);
}

function setVisit(visit) {
  remember("visit", visit);
  for (const name of namesIn("localStorage")) if (name.startsWith("left-at.")) remember(name, null);
}

export function beginVisit({ id, token: hers }) {
  const visit = randomId();
  setVisit(visit);
  share({ visit, id, token: hers, own: {}, changes: 0 });
}

export function endVisit() {
  setVisit(null);
  remember("guest", null, "sessionStorage");
}

/** A player's own things, such as the links that she has to hand out, last just as long as her token does. */
export const recallOwn = (me) => (guest() ? guest().own : recall(`own.${me.id}`)) ?? {};

export function rememberOwn(me, changed) {
  const own = { ...recallOwn(me), ...changed };
  if (guest()?.id === me.id) share({ ...guest(), own, changes: guest().changes + 1 });
  else if (!guest() && token === signedInToken()) remember(`own.${me.id}`, own);
}

export const isKeySaved = (me) => Boolean(addressToken || recall(`key-saved.${me.id}`));

/** Returns the token, once any other tab has had time to hand its guest over. */
export async function startSession() {
  const visit = recall("visit");
  if (visit && !guest() && recall("waited-for", "sessionStorage") !== visit) {
    remember("waited-for", visit, "sessionStorage");
    await new Promise((resolve) => setTimeout((onHandover = resolve), HANDOVER_MS));
  }
  return useSignedIn();
}

/** Somebody who reloads while the server is away leaves our pages against her will. */
export const noteServerAway = (isAway) => (isServerAway = isAway);

function hear({ data }) {
  if (data === "who") return guest() && tabs.postMessage(guest());
  const isOlder = guest() && (guest().visit !== data.visit || guest().changes >= data.changes);
  if (!isOlder) remember("guest", data, "sessionStorage");
  onHandover();
  return followChange();
}

function onStorage({ key }) {
  if (key === keyOf("visit") && !guest()) {
    remember("guest", null, "sessionStorage");
    tabs.postMessage("who");
  }
  followChange();
}

function onClick({ target, ctrlKey, metaKey, shiftKey }) {
  const link = target.closest?.("a[href]");
  isGoingOn = link?.origin === location.origin && [root, `${root}start`].includes(link.pathname) && !(ctrlKey || metaKey || shiftKey);
}

if (tabs) {
  remember("tab", recall("tab", "sessionStorage") ?? randomId(), "sessionStorage");
  // This is in localStorage, since Firefox saves a closing tab's sessionStorage before the page hears of that.
  const leftAt = `left-at.${recall("tab", "sessionStorage")}`;
  if (held() && (!guest() || performance.timeOrigin - (recall(leftAt) ?? Infinity) > AWAY_MS)) {
    remember("guest", null, "sessionStorage");
    clearTab();
  }
  remember(leftAt, null);
  tabs.onmessage = hear;
  // A tab that asked while this one was between two pages got no answer.
  if (recall("visit")) tabs.postMessage(guest() ?? "who");
  addEventListener("storage", onStorage);
  addEventListener("visibilitychange", followChange);
  addEventListener("click", onClick, true);
  addEventListener("beforeunload", (event) => !isGoingOn && guest() && !isKeySaved(guest()) && event.preventDefault());
  addEventListener("pagehide", () => guest() && !isServerAway && remember(leftAt, Date.now()), { once: true });
}
