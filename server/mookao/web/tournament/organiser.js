// What only the organiser sees: starting and pausing, entering people, and their links.

import { robot } from "../art/animals.js";
import { post, remove } from "../client/http.js";
import { linkToShare } from "../client/links.js";
import { currentToken } from "../client/session.js";
import { botTag } from "../game/seats.js";
import { phrase, t } from "../text/i18n.js";
import { button } from "../ui/buttons.js";
import { areYouSure } from "../ui/dialog.js";
import { h, redraw } from "../ui/dom.js";
import { loopbackWarning } from "../ui/fields.js";
import { JoinLinks, showLink } from "./links.js";
import { rosterForm } from "./roster.js";
import { entrantName } from "./standings.js";

const NEXT_STEP = { registering: ["play", "start"], running: ["pause", "pause"], paused: ["play", "resume"] };

export class Organiser {
  /** `refresh()` brings the whole screen up to date. */
  constructor(tournament, refresh) {
    this.id = tournament.id;
    this.path = `/tournaments/${tournament.id}`;
    this.refresh = refresh;
    this.links = new JoinLinks(tournament);
    [this.controls, this.handOut] = [h("div", { class: "buttons" }), h("div", { class: "buttons" })];
    this.list = h("ul", { class: "rows entrants" });
    const onEntered = (entrants) => {
      this.links.keep(entrants);
      return refresh();
    };
    const addBot = button(robot(), t("organiser.add_bot"), this.doing(() => post(`${this.path}/entrants`, { bot: "greedy" })), { "data-repeats": true });
    this.entering = h("div", { class: "seat-form" }, h("h3", {}, t("organiser.enter")), rosterForm(this.id, onEntered), addBot);
    this.people = h("details", { open: tournament.status === "registering" }, h("summary", {}, t("organiser.entrants")), this.handOut, this.list, loopbackWarning());
    this.element = h(
      "section",
      { class: "panel organiser" },
      h("header", {}, h("h2", {}, t("organiser.title")), this.controls),
      h("div", { class: "halves" }, this.entering, this.people),
    );
  }

  doing(work) {
    return () => work().then(this.refresh);
  }

  update({ status }, entrants) {
    const [picture, step] = NEXT_STEP[status] ?? [];
    this.element.hidden = !step;
    if (!step) return this.links.forget();
    this.entering.hidden = status !== "registering";
    redraw(this.controls, status, () => [
      button(picture, t(`organiser.${step}`), this.doing(() => post(`${this.path}/${step}`)), { class: "primary", "data-key": "step" }),
      button("link", t("organiser.own_link"), () => this.showOwnLink()),
      button("cross", t("organiser.cancel"), this.doing(() => this.cancel())),
    ]);
    this.entrants = entrants.filter((entrant) => entrant.status !== "withdrawn");
    const linked = this.links.of(this.entrants);
    redraw(this.handOut, linked.length > 0, () => linked.length > 0 && [
      button("print", t("organiser.print"), () => this.links.print(this.entrants)),
      button("save", t("organiser.save"), () => this.links.save(this.entrants)),
    ]);
    const rows = this.entrants.map(({ last_seen_at, ...entrant }) => ({ ...entrant, isHere: Boolean(last_seen_at) }));
    redraw(this.list, rows, () => (rows.length ? rows.map((row) => this.row(row)) : h("li", {}, t("tournament.nobody"))));
  }

  row(entrant) {
    const name = entrantName(entrant);
    const key = (picture, what, work) =>
      button(picture, null, work, { class: "round", "aria-label": t(`organiser.${what}`, { name }), title: t(`organiser.${what}`, { name }), "data-key": what + entrant.id });
    const note = phrase(`entrant_status.${entrant.status}`) ?? (entrant.isHere && t("organiser.here"));
    return h(
      "li",
      {},
      h("span", { class: "who" }, botTag(entrant), h("bdi", {}, name)),
      note && h("span", { class: `tag ${entrant.status}` }, note),
      entrant.player_id && key("link", "link_of", () => this.showLinkOf(entrant)),
      entrant.status === "active" && key("cross", "withdraw", this.doing(() => this.withdraw(entrant))),
    );
  }

  async showLinkOf(entrant) {
    const name = entrantName(entrant);
    const renew = async () => {
      if (!(await areYouSure(t("organiser.renew_sure", { name }), t("organiser.renew")))) return;
      const { token } = await post(`/players/${entrant.player_id}/token`);
      this.links.keep([{ id: entrant.id, token }]);
      await this.refresh();
      await this.showLinkOf(entrant);
    };
    const [known] = this.links.of([entrant]);
    if (!known || (await showLink(name, t("organiser.link_about"), known.link, t("organiser.renew")))) await renew();
  }

  showOwnLink() {
    return showLink(t("organiser.own_link"), t("organiser.own_link_about"), linkToShare({ tournament: this.id }, { token: currentToken() }));
  }

  async withdraw(entrant) {
    const question = t("organiser.withdraw_sure", { name: entrantName(entrant) });
    if (await areYouSure(question, t("yes"))) await remove(`${this.path}/entrants/${entrant.id}`);
  }

  async cancel() {
    if (await areYouSure(t("organiser.cancel_sure"), t("organiser.cancel"))) await remove(this.path);
  }
}
