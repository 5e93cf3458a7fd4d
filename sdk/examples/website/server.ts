// The whole backend. It signs users in and hands out lobby tokens; their browsers then call MooKao themselves.
// MOOKAO_URL is where both this and browsers reach MooKao. With MOOKAO_TOKEN, a restart keeps the club.
import { randomUUID } from "node:crypto";
import { readFile } from "node:fs/promises";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import createClient from "openapi-fetch";
import { ok, type paths, type Session } from "./shared";

const { MOOKAO_URL: url = "http://127.0.0.1:8000", MOOKAO_TOKEN, PORT = "5000" } = process.env;
const DAY_MS = 86_400_000;
const FILES = new Map([
  ["/", ["public/index.html", "text/html"]],
  ["/sign-in", ["public/sign-in.html", "text/html"]],
  ["/style.css", ["public/style.css", "text/css"]],
  ["/main.js", ["build/main.js", "text/javascript"]],
]);

// The site's own token never leaves this process.
const register = () => ok(createClient<paths>({ baseUrl: url }).POST("/v1/players", { body: { name: "Stolik" } }));
const headers = { Authorization: `Bearer ${MOOKAO_TOKEN ?? (await register()).token}` };
const api = createClient<paths>({ baseUrl: url, headers });
const { items: clubs } = await ok(api.GET("/v1/clubs"));
const { id: club_id } =
  clubs.find((club) => club.name === "Stolik") ?? (await ok(api.POST("/v1/clubs", { body: { name: "Stolik" } })));

/** Returns the pool of this season. The first visitor after its end begins the next. */
async function season() {
  const { items } = await ok(api.GET("/v1/pools", { params: { query: { club_id } } }));
  const [latest] = items;
  if (!latest.built_in && latest.status === "open") return latest;
  const [today, ends_at] = [0, 30].map((days) => new Date(Date.now() + days * DAY_MS).toISOString().slice(0, 10));
  return ok(api.POST("/v1/pools", {
    params: { header: { "Idempotency-Key": `after-${latest.id}` } }, // for two visitors who come at once
    body: {
      name: `Season of ${today}`, club_id, ends_at, table_size: 2,
      ruleset: "makao", rules: { preset: "popular" }, players: "humans", turn_seconds: 30, stand_in: "greedy",
    },
  }));
}

/** Returns the managed player of one of the site's users. The club remembers it by the site's own id. */
async function playerOf(external_id: string, name: string) {
  const [route, path] = ["/v1/clubs/{club_id}/members", { club_id }] as const;
  const { items } = await ok(api.GET(route, { params: { path, query: { external_id } } }));
  return items.at(0) ?? ok(api.POST(route, { params: { path }, body: { name, external_id, managed: true } }));
}

async function sessionOf(player_id: string): Promise<Session> {
  const request = { params: { path: { player_id } }, body: { scope: "lobby" } } as const;
  const { token } = await ok(api.POST("/v1/players/{player_id}/play-tokens", request));
  return { url, token, player_id, club_id, pool_id: (await season()).id };
}

const signedIn = new Map<string, string>(); // players' ids, by cookie

async function answer(request: IncomingMessage, response: ServerResponse) {
  const [route, file] = [`${request.method} ${request.url}`, FILES.get(request.url ?? "")];
  const player_id = signedIn.get(request.headers.cookie?.match(/\bstolik=([\w-]+)/)?.[1] ?? "");
  if (route === "POST /sign-in") {
    // This stands in for your own sign-in, which would ask for more than a name.
    let form = "";
    for await (const chunk of request) if ((form += chunk).length > 1000) return response.writeHead(413).end();
    const [name, cookie] = [new URLSearchParams(form).get("name")?.trim() ?? "", randomUUID()];
    signedIn.set(cookie, (await playerOf(name, name)).player_id);
    response.writeHead(303, { Location: "/", "Set-Cookie": `stolik=${cookie}; HttpOnly; SameSite=Lax` }).end();
  } else if (route === "POST /session" && player_id) {
    response.setHeader("Content-Type", "application/json").end(JSON.stringify(await sessionOf(player_id)));
  } else if (route === "POST /session") {
    response.writeHead(401).end();
  } else if (route === "GET /" && !player_id) {
    response.writeHead(303, { Location: "/sign-in" }).end();
  } else if (file) {
    response.setHeader("Content-Type", `${file[1]}; charset=utf-8`).end(await readFile(file[0]));
  } else {
    response.writeHead(404).end();
  }
}

createServer((request, response) =>
  answer(request, response).catch((error: Error) => {
    response.writeHead(502, { "Content-Type": "text/plain; charset=utf-8" }).end(error.message);
  }),
).listen(Number(PORT), "127.0.0.1", () => console.log(`Open http://127.0.0.1:${PORT}`));
