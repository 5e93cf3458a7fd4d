// What has happened, for the eye and for screen readers.

import { t } from "../text/i18n.js";
import { seatNames } from "../text/names.js";
import { isAboutClocks, sentence } from "../text/story.js";
import { fill, h } from "../ui/dom.js";
import { avatar } from "./seats.js";

const LINES_KEPT = 60;

export class Log {
  constructor(game) {
    this.game = game;
    this.names = seatNames(game);
    this.lines = h("div", { class: "log-lines", role: "log", tabindex: 0, "aria-label": t("log") });
    this.element = h("section", { class: "panel log" }, h("h2", {}, t("log")), this.lines);
  }

  add(events) {
    for (const event of events.slice(-2 * LINES_KEPT)) {
      const words = sentence(event, this.names, this.game.ruleset);
      const seat = !isAboutClocks(event) && this.game.seats[event.seat];
      if (words) this.lines.append(h("p", {}, seat && avatar(seat), h("span", {}, words)));
    }
    while (this.lines.childElementCount > LINES_KEPT) this.lines.firstChild.remove();
    this.lines.scrollTop = this.lines.scrollHeight;
  }

  clear() {
    fill(this.lines);
  }
}
