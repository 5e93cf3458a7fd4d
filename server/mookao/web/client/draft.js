// A play being put together. The server's dry runs say what may be added: nothing here knows a rule.

import { post } from "./http.js";
import { asHeld, sortCards } from "./notation.js";
import { recall, remember } from "./session.js";

export class Draft {
  /** Each pick is `{index, card}`, bottom first. `index` is a place in `held`; `card` is what it is played as. */
  picks = [];
  /** This is true once the player has pressed the call button ahead of playing. */
  calling = false;
  /** This is true once this turn's move has been accepted. */
  isPlayed = false;

  constructor(hand) {
    this.hand = hand;
    this.held = sortCards(hand.cards);
    this.key = [hand.game_id, hand.turn_token, ...this.held].join();
    this.plays = hand.legal_moves.filter((move) => move.type === "play");
    this.advice = { legal: false, next_cards: this.plays.map((move) => move.cards[0]), demands: [], targets: [] };
  }

  get cards() {
    return this.picks.map((pick) => pick.card);
  }

  get isWholeHand() {
    return this.picks.length === this.held.length;
  }

  /** When a play ends the game, its top card does nothing. */
  get endsGame() {
    const { rules, table } = this.hand;
    return this.isWholeHand && (!rules.play_on || table.active.filter(Boolean).length === 2);
  }

  get mayCall() {
    return this.isCallDue || this.plays.some((move) => move.call);
  }

  get isCallDue() {
    const isListedWithCall = (move) => move.call && move.cards.join() === this.cards.join();
    return this.picks.length > 0 && (this.held.length - this.picks.length === 1 || this.plays.some(isListedWithCall));
  }

  /** Lists what the card at this place could be added as: itself, nothing, or for a joker many cards. */
  forms(index) {
    return [...new Set(this.advice.next_cards.filter((card) => asHeld(card) === this.held[index]))];
  }

  /** Returns the answer to a dry run of the move. */
  async judge(move) {
    const { game_id, turn_token } = this.hand;
    if (!turn_token) return { legal: false, reason: "not_your_turn" };
    return post(`/games/${game_id}/moves`, { turn_token, move }, { dry_run: true });
  }

  /** Asks why a card has no forms. A joker has to be named as something, so it copies the card below. */
  whyNot(index) {
    const below = [this.hand.table.top, ...this.cards].at(-1).replace("JOKER:", "");
    const card = this.held[index] === "JOKER" ? `JOKER:${below}` : this.held[index];
    return this.judge({ type: "play", cards: [...this.cards, card] });
  }

  async choose(picks) {
    this.advice = await this.judge({ type: "play", cards: picks.map((pick) => pick.card) });
    this.picks = picks;
    remember("draft", { key: this.key, picks }, "sessionStorage");
  }

  /** Takes up what was picked in this same turn before a reload. */
  async restore() {
    const saved = recall("draft", "sessionStorage");
    if (saved?.key === this.key) await this.choose(saved.picks);
  }

  /** `declared` has any of `demand`, `moo` and `target`. The last card always comes with the victory cry. */
  move(declared) {
    return { type: "play", cards: this.cards, call: this.isWholeHand || this.calling, ...declared };
  }
}
