// One round's tables at a time: the latest, unless the visitor picks another.

import { icon } from "../art/icons.js";
import { linkTo } from "../client/links.js";
import { t } from "../text/i18n.js";
import { button, iconButton } from "../ui/buttons.js";
import { ask } from "../ui/dialog.js";
import { buttonRow, h, range, redraw } from "../ui/dom.js";
import { entrantName } from "./standings.js";
import { gamesThatCount } from "./void.js";

const GAMES_SHOWN = 8;
const MOST_NAMES_IN_A_BOX = 12; // on a projector

function gameLinks({ table, games, voided }) {
  const link = (game, index) => {
    const why = voided.find(({ game_id }) => game_id === game)?.reason;
    const words = t("rounds.game", { table, number: index + 1 }) + (why ? `. ${t("rounds.voided", { why })}` : "");
    return h("a", { class: why ? "chip voided" : "chip", href: linkTo({ game }), "aria-label": words, title: words, "data-key": game }, index + 1);
  };
  const showAll = () => ask(t("rounds.table", { table }), () => h("p", { class: "games" }, games.map(link)));
  const earlier = games.length > GAMES_SHOWN && h("button", { class: "chip", "aria-label": t("show_more"), onclick: showAll }, "…");
  return h("p", { class: "games" }, games.length > 0 && icon("eye"), earlier, games.map(link).slice(-GAMES_SHOWN));
}

const voidNotes = ({ games, voided }) =>
  voided.map(({ game_id, reason }) => h("p", { class: "void-note" }, t("rounds.void_note", { number: games.indexOf(game_id) + 1 }), " ", h("bdi", {}, reason)));

const nameList = (names) => h("ul", {}, names.map((name) => h("li", {}, h("bdi", {}, name))));

/** Shows who sits where in a round, as boxes for a projector. */
export function projectedTables({ tables, sits_out: resting }, standings) {
  const names = new Map(standings.map((row) => [row.entrant_id, entrantName(row)]));
  const box = (title, ids) => h("li", { class: "table-box" }, h("h3", {}, title), nameList(ids.map((id) => names.get(id))));
  const boxes = ({ table, entrants }) =>
    range(Math.ceil(entrants.length / MOST_NAMES_IN_A_BOX))
      .map((part) => box(t("rounds.table", { table }), entrants.slice(part * MOST_NAMES_IN_A_BOX).slice(0, MOST_NAMES_IN_A_BOX)));
  return [...tables.flatMap(boxes), ...(resting ? [box(t("rounds.resting"), [resting])] : [])];
}

export class Rounds {
  chosen = null;

  /** `onVoid(table)` is given only for an organiser. */
  constructor(onVoid) {
    this.onVoid = onVoid;
    [this.title, this.tables, this.note] = [h("h2"), h("ol", { class: "tables" }), h("p")];
    this.keys = [-1, 1].map((by) => {
      const name = by < 0 ? "back" : "next";
      return button(name, null, () => this.turn(by), { class: "round", "aria-label": t(`rounds.${name}`), "data-repeats": true });
    });
    this.element = h("section", { class: "panel rounds" }, h("header", {}, this.title, buttonRow(this.keys)), this.tables, this.note);
  }

  get number() {
    return this.chosen ?? this.rounds.length;
  }

  turn(by) {
    const wanted = this.number + by;
    this.chosen = wanted < this.rounds.length ? wanted : null;
    this.draw();
  }

  update(rounds, standings, myEntrantId, isOver) {
    Object.assign(this, { rounds, myEntrantId, mayVoid: Boolean(this.onVoid) && !isOver });
    this.names = new Map(standings.map((row) => [row.entrant_id, entrantName(row)]));
    this.element.hidden = rounds.length === 0;
    if (rounds.length) this.draw();
  }

  draw() {
    const { round, tables, sits_out: resting } = this.rounds[this.number - 1];
    const named = tables.map((table) => ({ ...table, names: table.entrants.map((id) => this.names.get(id)) }));
    const voidKey = (table) =>
      this.mayVoid && gamesThatCount(table).length > 0
      && iconButton("flag", t("void.at_table", table), () => this.onVoid(table), `void${table.table}`);
    const drawTable = (table) =>
      h(
        "li",
        { class: table.entrants.includes(this.myEntrantId) ? "mine" : null },
        h("div", { class: "table-title" }, h("h3", {}, t("rounds.table", table)), voidKey(table)),
        nameList(table.names),
        h("div", {}, gameLinks(table), voidNotes(table)),
      );
    this.keys[0].disabled = this.number === 1;
    this.keys[1].disabled = this.number === this.rounds.length;
    redraw(this.title, round, () => t("rounds.round", { round }));
    redraw(this.tables, [named, this.mayVoid], () => named.map(drawTable));
    redraw(this.note, [resting, this.names.get(resting)], () => resting && t("rounds.sits_out", { name: this.names.get(resting) }));
  }
}
