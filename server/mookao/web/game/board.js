// The meadow: seats, piles, what is pending and what just happened. Players, spectators and replays share it.

import { cardBack, cardFace } from "../art/cards.js";
import { cow } from "../art/cow.js";
import { t } from "../text/i18n.js";
import { seatNames } from "../text/names.js";
import { isAboutClocks, sentence, shout } from "../text/story.js";
import { fill, h, range, redraw, spoken } from "../ui/dom.js";
import * as sound from "../ui/sound.js";
import { flyBacks, flyIn } from "./motion.js";
import { MyNews } from "./my-news.js";
import { pendingSign } from "./pending.js";
import { Seats, avatar } from "./seats.js";

const CARDS_SHOWN_ON_PILE = 4;

const confetti = () =>
  h("span", { class: "confetti" }, range(18).map((index) => h("i", { "--n": index, "--scatter": (index * 7) % 18 })));

export class Board {
  /** `mine` is the visitor's seat, if any: only then is the draw pile a button. */
  constructor(game, mine = null) {
    this.game = game;
    this.names = seatNames(game);
    this.seats = new Seats(game.seats, this.names, mine);
    this.myNews = mine === null ? null : new MyNews(mine, this.names);
    this.drawPile = h(mine === null ? "div" : "button", { class: "draw-pile" });
    this.discards = h("div", { class: "discards", role: "group", "aria-label": t("top_card") });
    this.pending = h("p", { class: "pending", role: "status" });
    this.party = h("div", { class: "party" });
    this.latest = h("div", { class: "latest", "aria-hidden": "true" }); // the log says it aloud
    const piles = h("div", { class: "piles" }, this.drawPile, this.discards, this.pending, this.party);
    this.element = h("section", { class: "meadow", "aria-label": t("table") }, this.seats.element, h("div", { class: "middle" }, piles, this.latest));
  }

  /** A game that is void has no medals and no party. */
  update({ table, result, hands, void: isVoid }) {
    this.seats.update({ table, result, hands, isVoid });
    const count = table.draw_pile_size;
    redraw(this.drawPile, count, () => [
      count > 0 ? cardBack() : h("span", { class: "card empty" }),
      spoken(`${t("draw_pile")} `),
      h("span", { class: "pile-size" }, count),
    ]);
    const shown = [...table.discards, table.top].slice(-CARDS_SHOWN_ON_PILE);
    redraw(this.discards, shown, () => shown.map(cardFace));
    for (const card of this.discards.children) card.setAttribute("aria-hidden", card !== this.discards.lastChild);
    redraw(this.pending, table.pending, () => table.pending && pendingSign(table.pending));
    const isWon = Boolean(result) && !isVoid;
    redraw(this.party, isWon, () => isWon && [confetti(), cow("dancing mooing")]);
  }

  /** Shows the last move among these events, after whatever was done to the visitor. */
  caption(events) {
    this.myNews?.add(events);
    const told = events.filter((event) => !isAboutClocks(event) && sentence(event, this.names, this.game.ruleset));
    if (!told.length) return;
    const { number } = told.at(-1);
    const last = number ? told.filter((event) => event.number === number) : told.slice(-1);
    const shouts = last.map((event) => shout(event, this.game.ruleset)).filter(Boolean);
    const bubble = ({ seat, text }) => h("p", { class: "bubble" }, avatar(this.game.seats[seat]), text);
    const line = () => h("p", { class: "caption" }, sentence(last[0], this.names, this.game.ruleset));
    const isOver = told.some(({ type }) => type === "finished" || type === "aborted");
    const news = isOver ? [] : (this.myNews?.lines ?? []);
    if (!news.length) return fill(this.latest, shouts.length ? shouts.slice(-2).map(bubble) : line());
    const isToldAlready = last[0].seat === this.myNews.mine;
    fill(this.latest, h("div", { class: "my-news" }, h("p", {}, news.map((words) => [words, " "])), !isToldAlready && line()));
  }

  /** Plays the motions and sounds of events whose outcome is already drawn. */
  act(events) {
    const tile = (seat) => this.seats.tiles[seat].querySelector(".avatar");
    const played = events.findLast((event) => event.type === "played");
    if (played) {
      flyIn([...this.discards.children].slice(-played.cards.length), tile(played.seat));
      (played.effect ? sound.moo : sound.tap)();
    }
    for (const event of events.slice(-8)) {
      if (event.type === "drew") flyBacks(event.count, this.drawPile, tile(event.seat));
      if (event.type === "swapped") flyBacks(event.count, tile(event.with), tile(event.seat));
      if (event.type === "finished") sound.moo();
    }
  }
}
