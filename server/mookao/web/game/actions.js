// The buttons under the hand: whatever the Hand's legal moves and the last dry run allow.

import { effectBadge } from "../art/cards.js";
import { cowFace } from "../art/cow.js";
import { readCard } from "../client/notation.js";
import { t } from "../text/i18n.js";
import { callCry, victoryCry } from "../text/names.js";
import { button } from "../ui/buttons.js";
import { h, redraw } from "../ui/dom.js";

export const listed = (hand, type) => hand.legal_moves.find((move) => move.type === type);

export const isStoodIn = ({ table, seat }) => Boolean(table.standing_in?.[seat] && table.active[seat]);

/** `data-move` names what a button does, in any language. */
const moveButton = (move, picture, text, work, attributes = {}) =>
  button(picture, text, work, { "data-move": move, "data-key": move, ...attributes });

/** Says what a draw or a pass will cost. */
function inWords({ type }, { table: { pending }, rules }) {
  if (type === "pass" && pending?.type === "wait") return t("move.wait", pending);
  if (pending?.type !== "draw") return t(`move.${type}`);
  if (type === "pass") return t("move.take_rest", { count: pending.count - 1 });
  return t(rules.first_card_saves ? "move.draw_first" : "move.draw_all", pending);
}

function cryFor({ hand, held, isWholeHand, mustCallOut }) {
  const isForLastCard = mustCallOut && (isWholeHand || held.length === 1) && !listed(hand, "call");
  return (isForLastCard ? victoryCry : callCry)(hand.ruleset);
}

export class Actions {
  /** `on` has `play(declared)`, `send(move)`, `toggleCall()` and `comeBack()`. */
  constructor(names, on) {
    Object.assign(this, { names, on });
    [this.main, this.call, this.catch] = ["main", "call", "catch"].map((part) => h("div", { class: `action-${part}` }));
    this.element = h("div", { class: "actions" }, this.call, this.main, this.catch);
  }

  update(draft) {
    const { hand } = draft;
    const calls = [listed(hand, "call"), draft.mayCall, draft.isCallDue, draft.calling, cryFor(draft)];
    const catching = listed(hand, "catch");
    if (isStoodIn(hand)) redraw(this.main, null, () => moveButton("return", "back", t("stand_in.come_back"), this.on.comeBack, { class: "primary" }));
    else redraw(this.main, [draft.key, draft.cards], () => (draft.picks.length ? this.playButtons(draft) : this.otherButtons(hand)));
    redraw(this.call, calls, () => this.callButton(draft));
    redraw(this.catch, catching, () => catching && this.catchButton(catching));
  }

  playButtons(draft) {
    const top = draft.cards.at(-1);
    const { effect } = readCard(top);
    const disabled = !draft.advice.legal;
    const play = (declared) => () => this.on.play(declared);
    if (draft.isWholeHand && !draft.mustCallOut) {
      const cry = victoryCry(draft.hand.ruleset);
      return moveButton("play", cowFace(), cry, play({ moo: Boolean(effect) && effect !== "swap" && !draft.endsGame }), { class: "primary", disabled });
    }
    if (!effect) return moveButton("play", "put", t("move.play"), play({}), { class: "primary", disabled });
    return [
      moveButton("moo", effectBadge(top), t(`moo.${effect}`), play({ moo: true }), { class: "primary moo", disabled }),
      moveButton("play", "quiet", t("move.silently"), play({}), { class: "stacked", disabled }),
    ];
  }

  otherButtons(hand) {
    const move = listed(hand, "draw") ?? listed(hand, "pass");
    const canPlay = Boolean(listed(hand, "play"));
    return [
      (canPlay || !move) && moveButton("play", "put", t("move.play"), null, { disabled: true }),
      move && moveButton(move.type, move.type, inWords(move, hand), () => this.on.send(move), { class: canPlay ? "" : "primary" }),
    ];
  }

  /** It calls at once if a call is owed, and otherwise adds the call to the coming play. */
  callButton(draft) {
    const owed = listed(draft.hand, "call");
    const isUrgent = owed || (draft.isCallDue && !draft.calling);
    return moveButton("call", draft.calling ? "tick" : "call", cryFor(draft), () => (owed ? this.on.send(owed) : this.on.toggleCall()), {
      class: `stacked shout ${isUrgent ? "urgent" : ""}`,
      disabled: !owed && !draft.mayCall,
      "aria-pressed": owed ? null : String(draft.calling),
    });
  }

  catchButton(move) {
    const text = t("move.catch", { name: this.names[move.target] });
    return moveButton("catch", "catch", text, () => this.on.send(move), { class: "danger urgent" });
  }
}
