// The player's cards: one tab stop, with the arrow keys inside it.

import { cardFace } from "../art/cards.js";
import { without } from "../client/notation.js";
import { t } from "../text/i18n.js";
import { h, redraw, spoken } from "../ui/dom.js";

const MANY = 9;
const A_HEAP = 15;

export class HandView {
  /** `onPick(index)` is called for a card that is picked or put back. */
  constructor(onPick) {
    this.onPick = onPick;
    this.held = null;
    this.fresh = [];
    this.element = h("div", { class: "hand", role: "toolbar", "aria-label": t("your_cards") });
    this.element.addEventListener("keydown", (event) => this.onKey(event));
    this.element.addEventListener("focusin", (event) => this.setTabStop(event.target));
  }

  get buttons() {
    return [...this.element.children];
  }

  update(draft) {
    const { held, picks } = draft;
    if (this.held?.join() !== held.join()) this.fresh = this.held ? without(held, this.held) : [];
    this.held = held;
    const isMyTurn = Boolean(draft.hand.turn_token);
    const cards = held.map((card, index) => {
      const order = picks.findIndex((pick) => pick.index === index) + 1;
      const fits = isMyTurn && !order && (draft.forms(index).length > 0 || draft.picksUpTo(index) !== null);
      return { card: order ? picks[order - 1].card : card, order, fits };
    });
    this.element.classList.toggle("choosing", isMyTurn);
    this.element.style.setProperty("--count", held.length || 1);
    this.element.dataset.size = held.length >= A_HEAP ? "heap" : held.length >= MANY ? "many" : "few";
    redraw(this.element, cards, () => cards.map((card, index) => this.draw(card, index)));
    if (!this.element.contains(document.activeElement)) this.setTabStop(this.best());
  }

  draw({ card, order, fits }, index) {
    const look = ["held", fits && "fits", this.fresh.includes(card) && "fresh"].filter(Boolean).join(" ");
    return h(
      "button",
      { class: look, "data-key": index, "aria-pressed": String(order > 0), onclick: () => this.onPick(index) },
      cardFace(card),
      fits && spoken(t("fits")),
      order > 0 && h("span", { class: "order" }, order),
    );
  }

  best() {
    return this.element.querySelector(".fits") ?? this.element.firstChild;
  }

  setTabStop(chosen) {
    for (const button of this.buttons) button.tabIndex = button === chosen ? 0 : -1;
  }

  onKey(event) {
    const { buttons } = this;
    const at = buttons.indexOf(document.activeElement);
    const to = { ArrowLeft: at - 1, ArrowUp: at - 1, ArrowRight: at + 1, ArrowDown: at + 1, Home: 0, End: -1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    buttons.at(to % buttons.length).focus();
  }
}
