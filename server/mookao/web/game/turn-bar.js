// Whose turn it is, and their clock.

import { icon } from "../art/icons.js";
import { serverNow } from "../client/http.js";
import { duration, t } from "../text/i18n.js";
import { seatNames } from "../text/names.js";
import { h, redraw } from "../ui/dom.js";
import { hasNoHurry } from "./clock.js";
import { avatar } from "./seats.js";

const HURRY_SECONDS = 10;

function clockFace(seconds) {
  if (seconds >= 3600) return duration(seconds);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

export class TurnBar {
  frozenAt = null;

  constructor(game, mine) {
    Object.assign(this, { game, mine, names: seatNames(game) });
    this.face = h("span");
    this.who = h("strong", { role: "status" });
    this.hint = h("span", { class: "hint", role: "status" });
    this.clock = h("span", { class: "clock", role: "timer", "aria-label": t("time_left"), hidden: hasNoHurry(game) });
    this.stopNote = h("span", { class: "stop-note", role: "status" });
    this.element = h("div", { class: "turn-bar" }, this.face, h("p", {}, this.who, this.hint, this.stopNote), this.clock);
    setInterval(() => this.tick(), 250);
  }

  /** `secondsLeft` is the Hand's, which is exact, but given only on one's own turn. */
  update({ to_move: seat, deadline, clock_stopped: isStopped }, secondsLeft) {
    const isMine = seat === this.mine;
    this.deadline = Date.parse(deadline);
    this.frozenAt = isStopped ? (secondsLeft ?? this.secondsToDeadline()) : null;
    this.noteBreak(this.isPaused);
    this.element.classList.toggle("my-turn", isMine);
    redraw(this.face, seat, () => avatar(this.game.seats[seat]));
    redraw(this.who, seat, () => (isMine ? t("turn.mine") : t("turn.other", { name: this.names[seat] })));
    this.tick();
  }

  /** `isPaused` says whether the game's tournament is paused. */
  noteBreak(isPaused) {
    this.isPaused = isPaused;
    const words = this.frozenAt !== null ? t("turn.clock_stopped") : isPaused && t("turn.paused");
    redraw(this.stopNote, words, () => words);
  }

  say(words, isRefusal = false) {
    this.hint.classList.toggle("refusal", isRefusal);
    // The words are drawn only if they have changed, or a screen reader would say them again.
    redraw(this.hint, [words].flat(Infinity).map((part) => part?.dataset?.card ?? part?.textContent ?? part), () => words);
  }

  secondsToDeadline() {
    return (this.deadline - serverNow()) / 1000;
  }

  tick() {
    if (!this.deadline) return;
    const { turn_seconds: whole } = this.game;
    const isStopped = this.frozenAt !== null;
    const left = Math.min(whole, Math.max(0, this.frozenAt ?? this.secondsToDeadline()));
    const text = clockFace(Math.ceil(left));
    redraw(this.clock, [text, isStopped], () => [isStopped && icon("pause"), text]);
    this.clock.style.setProperty("--left", left / whole);
    this.clock.classList.toggle("stopped", isStopped);
    this.clock.classList.toggle("hurry", !isStopped && left < Math.min(HURRY_SECONDS, whole / 2));
  }
}
