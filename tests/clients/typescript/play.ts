// Plays a game through a client whose every type comes from the OpenAPI document.
import createClient from "openapi-fetch";
import type { components, paths } from "./api.js";

type Hand = components["schemas"]["Hand"];

function unwrap<T>({ data, error }: { data?: T; error?: components["schemas"]["Problem"] }): T {
  if (data === undefined) throw new Error(error?.detail);
  return data;
}

export async function play(baseUrl: string): Promise<Hand> {
  const anybody = createClient<paths>({ baseUrl });
  const { token } = unwrap(await anybody.POST("/v1/players", { body: { name: "TypeScript" } }));
  const api = createClient<paths>({ baseUrl, headers: { Authorization: `Bearer ${token}` } });
  const game = unwrap(await api.POST("/v1/games", { body: { ruleset: "mookao", seats: ["me", "bot:greedy"] } }));

  for (;;) {
    const params = { path: { game_id: game.id, seat: "me" }, query: { wait: 20 } };
    const hand = unwrap(await api.GET("/v1/games/{game_id}/hands/{seat}", { params }));
    if (hand.result) return hand;
    if (!hand.turn_token) continue;
    const body = { turn_token: hand.turn_token, move: hand.legal_moves[0] };
    unwrap(await api.POST("/v1/games/{game_id}/moves", { params: { path: { game_id: game.id } }, body }));
  }
}

// @ts-expect-error The types are real: there is no such game.
export const wrong: components["schemas"]["NewGame"] = { ruleset: "poker", seats: [] };
