// The club's own matchmaking and leaderboard, for one game at a time.

import { get } from "../client/http.js";
import { goTo } from "../client/links.js";
import { recall, remember } from "../client/session.js";
import { joinQueue } from "../game/queue.js";
import { t } from "../text/i18n.js";
import { leadersTable } from "../tournament/leaders.js";
import { button } from "../ui/buttons.js";
import { h, redraw } from "../ui/dom.js";

export class RatedGames {
  constructor(club, rulesets, me) {
    Object.assign(this, { clubId: club.id, rulesets, me });
    this.ruleset = rulesets.find(({ name }) => name === recall("ruleset"));
    [this.tabs, this.board] = [h("div", { class: "buttons" }), h("div")];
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

  async leadersOf(ruleset) {
    return (await get(`/leaderboards/${ruleset.name}`, { club_id: this.clubId, limit: 100 })).items;
  }

  /** For a visitor who has chosen no game: a club that plays only one shouldn't open on the other's empty board. */
  async firstWithLeaders() {
    const boards = await Promise.all(this.rulesets.map((ruleset) => this.leadersOf(ruleset)));
    return this.rulesets.find((_, index) => boards[index].length) ?? this.rulesets[0];
  }

  async refresh() {
    this.ruleset ??= await this.firstWithLeaders();
    const { ruleset: chosen } = this;
    const tab = (ruleset) => button(null, ruleset.title, () => this.choose(ruleset), { "aria-current": ruleset === chosen && "true" });
    redraw(this.tabs, chosen.name, () => this.rulesets.map(tab));
    const leaders = await this.leadersOf(chosen);
    if (chosen !== this.ruleset) return;
    const nobody = () => h("p", {}, t("club.no_ratings", { game: chosen.title }));
    redraw(this.board, [chosen.name, leaders], () => (leaders.length ? leadersTable(leaders, this.me) : nobody()));
  }
}
