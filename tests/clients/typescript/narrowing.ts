// This is only compiled. `tsc` fails if a line after `@ts-expect-error` has no error.
import createClient from "openapi-fetch";
import type { components, paths } from "./api.js";

type Api = components["schemas"];
declare function is<T>(value: T): void;
declare const api: ReturnType<typeof createClient<paths>>;

export function events(event: Api["Event"]) {
  is<number>(event.seq);
  // A program that was written before the unions reads any event's fields as optional ones.
  is<string[] | undefined>(event.cards);
  // @ts-expect-error Not every event has cards.
  is<string[]>(event.cards);
  // @ts-expect-error There is no such event.
  if (event.type === "danced") return;
  switch (event.type) {
    case "played":
      is<[number, string[], string | null]>([event.seat, event.cards, event.demand]);
      // @ts-expect-error That is a `drew`'s.
      is<number>(event.count);
      break;
    case "drew":
      is<number>(event.count);
      // @ts-expect-error Only that seat's holder sees them.
      is<string[]>(event.cards);
      // @ts-expect-error There is no such reason.
      if (event.reason === "boredom") return;
      break;
    case "swapped":
      return is<number>(event.with);
    case "turn":
      return is<[string, Api["Pending"] | null]>([event.deadline, event.pending]);
    case "finished":
      return is<number[] | undefined>(event.result?.places);
    case "reshuffled":
      // @ts-expect-error It is about nobody.
      return is<number>(event.seat);
  }
}

export function pending(demand: NonNullable<Api["Table"]["pending"]>): string {
  switch (demand.type) {
    case "draw":
    case "wait":
      // @ts-expect-error Nothing is named.
      is<string>(demand.value);
      return demand.count.toFixed();
    case "rank":
      return `${demand.value.length} ${demand.by.toFixed()}`;
    case "suit":
      is<"H" | "D" | "C" | "S">(demand.value);
      return demand.value;
    case "symbol":
    case "digit":
      return demand.value;
    case "one_card":
      return "one card";
  }
  // No `return` is missing here, since those are all the types.
}

export function rules(game: Api["Game"] | Api["Hand"] | Api["Tournament"] | Api["Ladder"]) {
  is<number>(game.rules.hand_size);
  // @ts-expect-error MooKao has no jokers.
  is<number>(game.rules.jokers);
  if (game.ruleset === "makao") {
    is<[number, boolean, "classic" | "popular"]>([game.rules.decks, game.rules.runs, game.rules.preset]);
    // @ts-expect-error That is MooKao's.
    is<boolean>(game.rules.voluntary_draw);
  } else {
    is<[boolean, Record<string, string> | null]>([game.rules.voluntary_draw, game.rules.effects]);
  }
}

export function pools(pool: Api["Pool"]) {
  if (pool.ruleset === "makao") is<[number, number | null]>([pool.rules.jokers, pool.rules.decks]);
  // @ts-expect-error That depends on the table's size.
  if (pool.ruleset === "makao") is<number>(pool.rules.decks);
  is<Api["PoolChanges"]>({ rules: { jokers: 1 } });
  // @ts-expect-error No game has it.
  is<Api["PoolChanges"]>({ rules: { hand_size: 4, joker: 1 } });
}

export function recorded(record: Api["Record"]) {
  if (record.ruleset === "makao") is<number>(record.rules.jokers);
  // @ts-expect-error An old record lacks the options that came later.
  is<boolean>(record.rules.stalemate);
}

export async function requests(ruleset: "makao" | "mookao", earlier: Api["Game"]) {
  const seats = ["me", "open"];
  is<Api["NewGame"]>({ ruleset, seats });
  is<Api["NewGame"]>({ ruleset, seats, rules: { hand_size: 4 } });
  is<Api["NewGame"]>({ ruleset: "makao", seats, rules: { preset: "popular", jokers: 1, queen: null } });
  is<Api["NewGame"]>({ ruleset: "mookao", seats, rules: { effects: { "red-0-heart": "swap" } } });
  if (earlier.ruleset === "makao") is<Api["NewGame"]>({ ruleset: "makao", seats, rules: earlier.rules });
  // @ts-expect-error It is misspelt.
  is<Api["NewGame"]>({ ruleset: "makao", seats, rules: { hand_size: 4, joker: 1 } });
  // @ts-expect-error MooKao has no jokers.
  is<Api["NewGame"]>({ ruleset: "mookao", seats, rules: { hand_size: 4, jokers: 1 } });
  // @ts-expect-error There is no such queen.
  is<Api["NewTournament"]>({ name: "Cup", ruleset: "makao", rules: { queen: "mother" } });
  // @ts-expect-error It is a number.
  is<Api["NewPool"]>({ name: "Spring", ruleset: "makao", rules: { jokers: "two" } });
  is<Api["NewPool"]>({ name: "Spring", ruleset: "makao", rules: { jokers: 2 } });
  is<Api["NewTournament"]>({ name: "Cup", ruleset: "makao", rules: { queen: "wild" } });

  // The types survive openapi-fetch.
  const { data } = await api.POST("/v1/games", { body: { ruleset: "makao", seats, rules: { jokers: 1 } } });
  if (data?.ruleset === "makao") is<number>(data.rules.jokers);
  if (data?.table?.pending?.type === "draw") is<number>(data.table.pending.count);
  is<Api["Game"] | undefined>(data);
  // @ts-expect-error It is a number.
  await api.POST("/v1/games", { body: { ruleset: "makao", seats, rules: { jokers: "two" } } });
}

export function messages(message: Api["LiveMessage"], send: (request: Api["LiveRequest"]) => void) {
  switch (message.type) {
    case "events":
      return message.events.forEach(events);
    case "problem":
      return is<string>(message.code);
    case "turns":
      for (const { game_id, turn_token, legal_moves } of message.turns) {
        send({ type: "moves", id: 1, moves: [{ game_id, turn_token, move: legal_moves[0] }] });
      }
      // @ts-expect-error It needs a topic.
      return send({ type: "follow" });
    case "notice":
      // @ts-expect-error Not every notice is of a game.
      is<string>(message.data.game_id);
      // @ts-expect-error There is no such notice.
      if (message.event === "game.exploded") return;
      if (message.event === "challenge.created") is<[string, number]>([message.data.game_id, message.data.seat]);
      if (message.event === "turn.started") is<string>(message.data.deadline);
      if (message.event === "rating.changed") is<[string, string]>([message.data.player_id, message.data.pool_id]);
      if (message.event === "standings.changed") is<string | undefined>(message.data.ladder_id);
  }
}

export function webhooks(delivery: Api["WebhookMessage"]) {
  if (delivery.type === "game.finished") is<Api["Result"] | null>(delivery.data.result);
  // @ts-expect-error A test is of no game.
  if (delivery.type === "webhook.test") is<string>(delivery.data.game_id);
}
