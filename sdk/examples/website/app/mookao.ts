// The browser's two ways to MooKao: its routes, and the live connection.
import createClient from "openapi-fetch";
import { WebSocket } from "partysocket";
import type { Api, paths, Session } from "../shared";

async function newSession(): Promise<Session> {
  const answer = await fetch("/session", { method: "POST" });
  if (answer.status === 401) location.assign("/sign-in");
  if (!answer.ok) throw new Error(await answer.text());
  return answer.json();
}

export let session = await newSession();

export const api = createClient<paths>({ baseUrl: session.url });
api.use({ onRequest: ({ request }) => void request.headers.set("Authorization", `Bearer ${session.token}`) });

// partysocket reconnects by itself. MooKao closes a connection whose token has run out, so each later one gets a new token.
let attempts = 0;
async function address() {
  if (attempts++) session = await newSession();
  return `${session.url.replace("http", "ws")}/v1/live`;
}

export const socket = new WebSocket(address, [], { maxEnqueuedMessages: 0 });
export const send = (request: Api["LiveRequest"]) => socket.send(JSON.stringify(request));
socket.addEventListener("open", () => send({ type: "hello", token: session.token }));

// A browser may take minutes to notice that a line is dead.
addEventListener("offline", () => socket.close());
addEventListener("online", () => socket.reconnect());

/** What the page shows: the lobby, or a table. */
export interface Screen {
  /** The requests that follow its topics from where it is now. */
  follows(): Api["LiveFollow"][];
  hear(message: Api["LiveMessage"]): Promise<void>;
  view(): unknown;
}
