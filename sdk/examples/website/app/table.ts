// One game, drawn from the states that the live connection pushes. It knows no rules: it offers the Hand's legal moves.
import { html } from "lit-html";
import { guard } from "lit-html/directives/guard.js";
import { keyed } from "lit-html/directives/keyed.js";
import { type Api, ok } from "../shared";
import { api, type Screen, send } from "./mookao";

const SUITS: Record<string, string> = { H: "♥", D: "♦", C: "♣", S: "♠" };
const pretty = (card: string) => card.replace(/[HDCS]$/, (suit) => SUITS[suit]);
const face = (card: string) => html`<span class="card ${/[HD]$/.test(card) ? "red" : ""}">${pretty(card)}</span>`;

// The style sheet runs the clock. It starts afresh for each turn, and not at each drawing.
const clock = ({ turn_token, seconds_left }: Api["Hand"]) =>
  guard([turn_token], () => keyed(turn_token, html`<i style="animation-duration: ${seconds_left}s"></i>`));

function demandOf(pending: Api["Pending"] | null) {
  switch (pending?.type) {
    case "draw": return `Answer, or draw ${pending.count}.`;
    case "wait": return `Answer, or sit out ${pending.count}.`;
    case "rank":
    case "suit": return `${pretty(pending.value)} is demanded.`;
  }
}

/** An event that has no words here, perhaps one from a later release, is passed over. */
function storyOf(event: Api["Event"], seats: Api["Seat"][]) {
  switch (event.type) {
    case "played": return `${seats[event.seat].name} played ${event.cards.map(pretty).join(" ")}`;
    case "drew": return `${seats[event.seat].name} drew ${event.count}`;
    case "passed": return `${seats[event.seat].name} passed`;
    case "called": return `${seats[event.seat].name}: “Makao!”`;
    case "resigned": return `${seats[event.seat].name} resigned`;
    case "stand_in_started": return `A bot stands in for ${seats[event.seat].name}`;
    case "stand_in_ended": return `${seats[event.seat].name} is back`;
  }
}

function labelOf({ type, demand }: Api["Move"]) {
  const labels: Record<string, string> = { play: "Play", draw: "Draw", pass: "Pass", call: "Makao!", catch: "Catch" };
  return demand ? `Demand ${pretty(demand)}` : (labels[type] ?? type);
}

export function table(game_id: string, draw: () => void): Screen {
  const events: Api["Event"][] = [];
  let state: Api["LiveGameState"] | undefined;
  let picked: string[] = [];
  let hasJustCome = false;

  const comeBack = () => ok(api.POST("/v1/games/{game_id}/seats/{seat}/return", { params: { path: { game_id, seat: "me" } } }));

  function yourSide({ cards, legal_moves, turn_token, seat }: Api["Hand"], seats: Api["Seat"][]) {
    const make = (move: Api["NewMove"]) => send({ type: "moves", id: 0, moves: [{ game_id, turn_token, move }] });
    const fitting = legal_moves.filter((move) => picked.every((card, n) => move.cards?.[n] === card));
    const mayPick = (card: string) => picked.includes(card) || fitting.some((move) => move.cards?.[picked.length] === card);
    function pick(card: string) {
      picked = picked.includes(card) ? picked.slice(0, picked.indexOf(card)) : [...picked, card];
      draw();
    }
    return html`
      <div class="hand">${cards.map((card) => html`
        <button ?disabled=${!mayPick(card)} aria-pressed=${picked.includes(card)} @click=${() => pick(card)}>${face(card)}</button>`)}
      </div>
      <div class="moves">
        ${seats[seat].standing_in ? html`<button class="primary" @click=${comeBack}>I'm back</button>` : ""}
        ${fitting.filter((move) => (move.cards?.length ?? 0) === picked.length).map((move) => html`
          <button class="primary" @click=${() => make(move)}>${labelOf(move)}</button>`)}
      </div>
      <button class="resign" @click=${() => make({ type: "resign" })}>Resign</button>`;
  }

  function ending({ result, seats }: Api["LiveGameState"]) {
    const winners = seats.filter(({ seat }) => result?.places[seat] === 1).map(({ name }) => name);
    return html`<h2>${result ? `First place: ${winners.join(" and ")}` : "The game was called off."}</h2>
      ${seats.filter(({ seat }) => result?.put_last?.[seat]).map(({ name }) => html`
        <p>A bot played too much for ${name}, who counts as last.</p>`)}
      <a href="#">Back to the lobby</a>`;
  }

  return {
    follows: () => [{ type: "follow", topic: `game:${game_id}`, state: true, after: events.at(-1)?.seq }],

    async hear(message) {
      if (message.type === "following" && message.topic === `game:${game_id}`) hasJustCome = true;
      if (message.type === "results" && message.results[0].detail) throw new Error(message.results[0].detail);
      if (message.type !== "events" || message.game_id !== game_id) return;
      events.push(...message.events);
      if (!message.state) return;
      const hand = message.state.hands.at(0);
      if (hand?.turn_token !== state?.hands.at(0)?.turn_token) picked = [];
      state = message.state;
      // Whoever opens the table, or gets a signal again, takes the seat back. One who only dozed off has a button.
      const isReturning = hasJustCome && hand?.status === "playing" && state.seats[hand.seat].standing_in;
      hasJustCome = false;
      if (isReturning) await comeBack();
    },

    view() {
      if (!state) return "";
      const { seats, table, status, version } = state;
      const hand = state.hands.at(0);
      const toMove = seats.find(({ seat }) => seat === table?.to_move);
      return html`<div class="table" data-version=${version}>
        <ul class="seats">${seats.map(({ seat, name, online, standing_in }) => html`
          <li aria-current=${seat === toMove?.seat}>
            <b>${name}</b> <span>Cards: ${table?.hand_sizes[seat] ?? 0}</span>
            ${online === undefined ? "" : online ? html`<span class="online">online</span>` : html`<span class="offline">offline</span>`}
            ${standing_in ? html`<em>a bot stands in</em>` : ""}
          </li>`)}
        </ul>
        ${table ? face(table.top) : ""}
        ${status === "finished" || status === "aborted" ? ending(state) : html`
          <h2>${hand?.turn_token ? "Your turn." : `Waiting for ${toMove?.name ?? "players"}.`} ${demandOf(table?.pending ?? null)}</h2>
          <div class="clock">${hand?.turn_token ? clock(hand) : ""}</div>
          ${hand ? yourSide(hand, seats) : ""}`}
        <ol class="story">${events.flatMap((event) => storyOf(event, seats) ?? []).slice(-5).reverse().map((line) => html`<li>${line}</li>`)}</ol>
      </div>`;
    },
  };
}
