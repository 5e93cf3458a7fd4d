// A first game of MooKao, laid out so that each turn brings one new thing.

import { post } from "../client/http.js";
import { goTo } from "../client/links.js";
import { NO_HURRY_SECONDS } from "../game/clock.js";

// The turns teach a colour, a number, a shape, a draw, a moo, two cards at once, the call, and the win. The bot never has a choice.
const SETUP = {
  hands: [
    ["blue-4-star", "yellow-2-star", "yellow-4-heart", "yellow-0-star", "green-1-star", "green-4-star", "yellow-1-star"],
    ["blue-2-square", "red-2-heart", "red-3-heart", "red-0-square", "green-0-square", "green-1-triangle"],
  ],
  top: "blue-3-triangle",
  draw_pile: ["yellow-2-heart", "red-2-square", "red-2-triangle", "yellow-3-heart"],
};
const PACE_MS = 2500;

export const isLesson = (game) => game.ruleset === "mookao" && game.metadata.lesson === "first game";

export async function startFirstGame() {
  const table = { ruleset: "mookao", seats: ["me", "bot:greedy"], setup: SETUP, first_seat: 0 };
  const game = await post("/games", { ...table, pace_ms: PACE_MS, turn_seconds: NO_HURRY_SECONDS, metadata: { lesson: "first game" } });
  await goTo({ game: game.id });
}
