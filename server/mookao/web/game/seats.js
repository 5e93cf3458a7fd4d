// The seats round the table.

import { animal, robot } from "../art/animals.js";
import { cardFace } from "../art/cards.js";
import { icon } from "../art/icons.js";
import { sortCards } from "../client/notation.js";
import { t } from "../text/i18n.js";
import { isOpen, placesOf } from "../text/names.js";
import { h, range, redraw, spoken } from "../ui/dom.js";

const CROWD = 10;
const WIDTH_TO_HEIGHT = 2.2;

export function avatar(seat) {
  if (isOpen(seat)) return h("span", { class: "avatar open", "aria-hidden": "true" }, "?");
  return h("span", { class: "avatar", "--hue": (200 + seat.seat * 67) % 360 }, animal(seat.seat));
}

export const botTag = (seat) => seat.bot && h("span", { class: "bot-tag", title: seat.bot }, robot(), spoken(t("seat.bot")));

export const medal = (place) => h("span", { class: `medal place-${place}` }, spoken(`${t("place")} `), place);

export const rankMark = (rank) => (rank === null ? "–" : rank <= 3 ? medal(rank) : rank);

/** Returns the place of a seat that has gone out while the others play on, or else 0. */
export const placeSoFar = ({ went_out = [] }, seat) => went_out.indexOf(seat) + 1;

/** Spaces points evenly on a rounded outline, from -1 to 1, clockwise from the bottom. */
function ring(count) {
  const squareness = count > CROWD ? 6 : 2.6;
  const points = range(721).map((step) => {
    const [x, y] = [-Math.sin((step * Math.PI) / 360), Math.cos((step * Math.PI) / 360)];
    const radius = (Math.abs(x) ** squareness + Math.abs(y) ** squareness) ** (-1 / squareness);
    return [x * radius, y * radius];
  });
  const walked = [0];
  for (const [step, [x, y]] of points.slice(1).entries()) {
    walked.push(walked[step] + Math.hypot((x - points[step][0]) * WIDTH_TO_HEIGHT, y - points[step][1]));
  }
  return range(count).map((place) => points[walked.findIndex((far) => far >= (walked.at(-1) * place) / count)]);
}

export class Seats {
  constructor(seats, names, mine) {
    Object.assign(this, { seats, names, mine });
    const points = ring(seats.length);
    const first = mine ?? 0;
    this.tiles = seats.map(({ seat }) => {
      const [x, y] = points[(seat - first + seats.length) % seats.length];
      return h("li", { class: "seat", "data-seat": seat, "--x": x, "--y": y });
    });
    this.element = h(
      "ol",
      { class: seats.length > CROWD ? "seats crowd" : "seats", "aria-label": t("seats") },
      [...this.tiles.slice(first), ...this.tiles.slice(0, first)],
    );
  }

  /** `hands` is given only in a replay. */
  update({ table, result, hands, isVoid }) {
    for (const [seat, tile] of this.tiles.entries()) {
      const state = {
        size: table.hand_sizes[seat],
        waits: result ? 0 : table.waits[seat],
        isActive: table.active[seat],
        isStoodIn: !result && table.active[seat] && table.standing_in?.[seat],
        place: isVoid ? 0 : result ? placesOf(result)[seat] : placeSoFar(table, seat),
        cards: hands?.[seat],
      };
      tile.classList.toggle("mine", seat === this.mine);
      tile.classList.toggle("gone", !state.isActive && state.place !== 1 && (result ? result.exits[seat] !== "went_out" : !state.place));
      tile.classList.toggle("catchable", table.catchable === seat);
      tile.setAttribute("aria-current", table.to_move === seat);
      redraw(tile, state, () => this.draw(seat, state));
    }
  }

  draw(seat, { size, waits, isActive, isStoodIn, place, cards }) {
    const name = this.names[seat];
    const count = [h("span", { "aria-hidden": "true" }, size), spoken(t("cards", { count: size }))];
    return [
      h(
        "span",
        { class: "seat-name", title: name },
        botTag(this.seats[seat]),
        h("bdi", {}, name),
        seat === this.mine && spoken(t("seat.you")),
      ),
      h(
        "span",
        { class: "seat-face" },
        avatar(this.seats[seat]),
        isActive ? h("span", { class: size === 1 ? "hand-size last" : "hand-size" }, count) : !place && spoken(t("seat.out")),
        waits > 0 && h("span", { class: "waits" }, icon("wait"), spoken(t("seat.waits")), waits),
        isStoodIn && h("span", { class: "stood-in", title: t("stand_in.mark") }, robot(), spoken(t("stand_in.mark"))),
        place > 0 && medal(place),
      ),
      cards && h("span", { class: "open-hand" }, sortCards(cards).map(cardFace)),
    ];
  }
}
