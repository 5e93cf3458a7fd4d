// A play being put together. The server's dry runs say what may be added: nothing here knows a rule.

import { post } from "./http.js";
import { asHeld, sortCards } from "./notation.js";
import { recall, remember } from "./storage.js";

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

  /** At such a table the victory cry is the player's to remember. Anywhere else it comes with the last card. */
  get mustCallOut() {
    return Boolean(this.hand.rules.must_call_out);
  }

  get goesOut() {
    return this.isWholeHand && (this.calling || !this.mustCallOut);
  }

  /** When a play ends the game, its top card does nothing. */
  get endsGame() {
    const { rules, table } = this.hand;
    return this.goesOut && (!rules.play_on || table.active.filter(Boolean).length === 2);
  }

  get mayCall() {
    return this.isCallDue || this.plays.some((move) => move.call);
  }

  get isCallDue() {
    if (this.isWholeHand) return this.mustCallOut;
    const isListedWithCall = (move) => move.call && move.cards.join() === this.cards.join();
    return this.picks.length > 0 && (this.held.length - this.picks.length === 1 || this.plays.some(isListedWithCall));
  }

  /** Lists what the card at this place could be added as: itself, nothing, or for a joker many cards. */
  forms(index) {
    return [...new Set(this.advice.next_cards.filter((card) => asHeld(card) === this.held[index]))];
  }

  /** Returns the picks of a listed play that goes on from these up to the card at this place, if there is one: a run. */
  picksUpTo(index) {
    const { cards, picks, held } = this;
    const goesOn = (play) => play.cards.at(-1) === held[index] && cards.every((card, at) => play.cards[at] === card);
    const between = cards.length > 0 && this.plays.find(goesOn)?.cards.slice(cards.length);
    if (!between?.length) return null;
    return [...picks, ...between.map((card) => ({ index: card === held[index] ? index : held.indexOf(card), card }))];
  }

  /** This is true if some card can be reached only by way of others. */
  get offersRun() {
    return this.held.some((_, index) => !this.forms(index).length && this.picksUpTo(index));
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

  /** Puts a card back, and with it those on top of it if they can't do without it. */
  async putBack(at) {
    const { picks } = this;
    await this.choose(picks.filter((_, other) => other !== at));
    if (!this.advice.legal && !this.advice.next_cards.length && at < picks.length - 1) await this.choose(picks.slice(0, at));
  }

  /** Takes up what was picked in this same turn before a reload. */
  async restore() {
    const saved = recall("draft", "sessionStorage");
    if (saved?.key === this.key) await this.choose(saved.picks);
  }

  /** `declared` has any of `demand`, `moo` and `target`. */
  move(declared) {
    return { type: "play", cards: this.cards, call: this.goesOut || this.calling, ...declared };
  }
}
