// The club's own matchmaking and leaderboard, for one game at a time.

import { goTo } from "../client/links.js";
import { recall, remember } from "../client/session.js";
import { joinQueue } from "../game/queue.js";
import { t } from "../text/i18n.js";
import { leadersList } from "../tournament/leaders.js";
import { button } from "../ui/buttons.js";
import { buttonRow, h, redraw } from "../ui/dom.js";

export class RatedGames {
  constructor(club, rulesets, me) {
    Object.assign(this, { rulesets });
    this.ruleset = rulesets.find(({ name }) => name === recall("ruleset"));
    this.lists = new Map(rulesets.map((one) => [one, leadersList(one.name, club.id, me, t("club.no_ratings", { game: one.title }))]));
    [this.tabs, this.board] = [buttonRow(), h("div")];
    const find = async () => goTo({ game: await joinQueue(this.ruleset.name, this.ruleset.min_seats, club.id) });
    this.element = h(
      "section",
      { class: "panel" },
      h("header", {}, h("h2", {}, t("club.leaderboard")), this.tabs),
      !club.suspended && button("play", t("club.find_game"), find, { class: "primary" }),
      this.board,
    );
  }

  choose(ruleset) {
    this.ruleset = ruleset;
    remember("ruleset", ruleset.name);
    return this.refresh();
  }

  /** Picks a game for a visitor who has chosen none: a club that plays only one shouldn't open on the other's empty board. */
  async firstWithLeaders() {
    const boards = await Promise.all(this.rulesets.map((ruleset) => this.lists.get(ruleset).refresh()));
    return this.rulesets.find((_, index) => boards[index].length) ?? this.rulesets[0];
  }

  async refresh() {
    this.ruleset ??= await this.firstWithLeaders();
    const { ruleset: chosen } = this;
    const tab = (ruleset) => button(null, ruleset.title, () => this.choose(ruleset), { "aria-current": ruleset === chosen && "true" });
    redraw(this.tabs, chosen.name, () => this.rulesets.map(tab));
    await this.lists.get(chosen).refresh();
    if (chosen === this.ruleset) redraw(this.board, chosen.name, () => this.lists.get(chosen).element);
  }
}
