// Playing: turns clicks into dry runs and moves.

import { Draft } from "../client/draft.js";
import { Problem, post } from "../client/http.js";
import { checkLine } from "../client/live.js";
import { whatWouldDo } from "../text/fitting.js";
import { t } from "../text/i18n.js";
import { victoryCry } from "../text/names.js";
import { h } from "../ui/dom.js";
import { explain } from "../ui/notices.js";
import { chime } from "../ui/sound.js";
import { Actions, isStoodIn, listed } from "./actions.js";
import { HandView } from "./hand.js";
import { shake } from "./motion.js";
import { askDemand, askJoker, askTarget, closeQuestions } from "./questions.js";
import { placeSoFar } from "./seats.js";

const NEWS_IS_LATE_MS = 2000;
const ABOUT_THE_CARD = ["does_not_fit", "demand_not_met", "penalty_not_answered", "mixed_ranks", "not_a_run", "no_shared_attribute", "plain_kings_only", "battle_cards_only"];

export class Player {
  queue = Promise.resolve();

  /** In a lesson, `coach(draft)` says what to press next. */
  constructor(board, turnBar, coach) {
    Object.assign(this, { board, turnBar, coach });
    this.handView = new HandView((index) => this.inTurn(() => this.pick(index)));
    this.actions = new Actions(board.names, {
      play: (declared) => this.inTurn(() => this.play(declared)),
      send: (move) => this.inTurn(() => this.send(move)),
      toggleCall: () => this.inTurn(() => (this.draft.calling = !this.draft.calling)),
      comeBack: () => post(`/games/${this.game.id}/seats/${this.draft.hand.seat}/return`),
    });
    board.drawPile.addEventListener("click", () => this.inTurn(() => this.drawFromPile()));
    this.element = h("div", { class: "player" }, this.handView.element, this.actions.element);
  }

  update(game, hand) {
    const [before, fresh] = [this.draft, new Draft(hand)];
    this.game = game;
    if (before?.key === fresh.key) {
      before.hand = hand;
    } else {
      this.draft = fresh;
      this.refusal = null;
      if (before?.hand.turn_token) closeQuestions();
      else if (hand.turn_token) chime();
      if (!before) this.inTurn(() => fresh.restore());
    }
    this.draw();
  }

  /** Clicks are handled one by one. One that was meant for an earlier turn is dropped. */
  inTurn(work) {
    const { draft } = this;
    const run = async () => {
      if (draft !== this.draft || draft.isPlayed) return;
      this.refusal = null;
      try {
        await work();
      } catch (problem) {
        if (!(problem instanceof Problem)) reportError(problem);
        else if (draft === this.draft) this.refusal = problem;
      }
      this.draw();
    };
    return (this.queue = this.queue.then(run));
  }

  async pick(index) {
    const { draft } = this;
    const at = draft.picks.findIndex((pick) => pick.index === index);
    if (at >= 0) return draft.putBack(at);
    const forms = draft.forms(index);
    if (!forms.length) {
      const run = draft.picksUpTo(index);
      if (run) return draft.choose(run);
      shake(this.handView.buttons[index]);
      throw new Problem(await draft.whyNot(index));
    }
    const card = forms.length === 1 ? forms[0] : await askJoker(forms);
    if (card) await draft.choose([...draft.picks, { index, card }]);
  }

  async play(declared) {
    const { draft } = this;
    const { demands, targets } = draft.advice;
    let choice = {};
    if (demands.length && !draft.endsGame) choice = await askDemand(demands);
    if (targets.length && declared.moo) choice = await askTarget(targets, this.game);
    if (choice) await this.send(draft.move({ ...declared, ...choice }));
  }

  async drawFromPile() {
    const move = listed(this.draft.hand, "draw");
    if (move) return this.send(move);
    shake(this.board.drawPile);
    throw new Problem(await this.draft.judge({ type: "draw" }));
  }

  /** The page isn't drawn from the answer, but from `followGame`, as for anyone else's move. Either may come first. */
  async send(move) {
    const { draft } = this;
    const isTurnMove = move.type !== "call" && move.type !== "catch";
    const turn_token = isTurnMove ? draft.hand.turn_token : undefined;
    await post(`/games/${draft.hand.game_id}/moves`, { turn_token, move });
    draft.isPlayed = isTurnMove;
    if (isTurnMove) setTimeout(() => draft === this.draft && checkLine(), NEWS_IS_LATE_MS);
  }

  hint() {
    const { hand, picks, advice, isWholeHand, goesOut, offersRun } = this.draft;
    if (isStoodIn(hand)) return t("stand_in.for_you");
    if (listed(hand, "call")) return t("hint.call");
    const place = placeSoFar(hand.table, hand.seat);
    if (place) return t(place === 1 ? "hint.won" : "hint.went_out", { place });
    if (!hand.turn_token) return hand.table.active[hand.seat] ? "" : t("hint.out");
    if (isWholeHand && !goesOut) return t("hint.call_out", { cry: victoryCry(hand.ruleset) });
    if (picks.length && !advice.next_cards.length) return t("hint.play");
    if (picks.length) return t(offersRun ? "hint.add_or_run" : "hint.add");
    const { pending } = hand.table;
    const canPlay = Boolean(listed(hand, "play"));
    if (hand.drawn && pending?.type === "draw") return t(canPlay ? "hint.saved" : "hint.not_saved", { count: pending.count - 1 });
    if (hand.drawn) return t(canPlay ? "hint.play_drawn" : "hint.drawn_no_fit");
    if (canPlay) return t(pending?.count ? "hint.defend" : "hint.pick");
    if (pending?.count) return t("hint.no_defence");
    return t(listed(hand, "draw") ? "hint.draw" : "hint.pass");
  }

  /** Says why a move is refused, and which cards would do. */
  refuse(refusal) {
    const { reason, fitting_cards: cards } = refusal;
    if (!cards || !ABOUT_THE_CARD.includes(reason)) return explain(refusal);
    if (this.draft.hand.drawn) return [explain(refusal), " ", t("hint.only_drawn")];
    return [explain(refusal), " ", cards.length ? whatWouldDo(cards) : t("nothing_would_do")];
  }

  draw() {
    const { draft } = this;
    const hadFocus = this.element.contains(document.activeElement);
    this.handView.update(draft);
    this.actions.update(draft);
    this.board.drawPile.classList.toggle("beckons", Boolean(listed(draft.hand, "draw") && !listed(draft.hand, "play")));
    const refusal = this.refusal ?? (draft.picks.length && !draft.advice.legal ? draft.advice : null);
    const lesson = this.coach?.(draft);
    this.turnBar.say(refusal ? this.refuse(refusal) : (lesson?.words ?? this.hint()), Boolean(refusal));
    this.element.querySelector(".pointed")?.classList.remove("pointed");
    if (lesson) this.element.querySelector(lesson.at)?.classList.add("pointed");
    // The button that had the focus is gone: the keyboard carries on from the hand.
    if (hadFocus && !this.element.contains(document.activeElement)) this.handView.best()?.focus({ preventScroll: true });
  }
}
