// What only an organiser sees: starting and pausing, entering people, and their links.

import { robot } from "../art/animals.js";
import { getAll, patch, post, remove } from "../client/http.js";
import { botTag } from "../game/seats.js";
import { phrase, t } from "../text/i18n.js";
import { button, iconButton } from "../ui/buttons.js";
import { areYouSure, askInForm } from "../ui/dialog.js";
import { fill, h, redraw } from "../ui/dom.js";
import { field, loopbackWarning, nameInput } from "../ui/fields.js";
import { takesEntrants } from "./admission.js";
import { JoinLinks, ownLinkButton } from "./links.js";
import { rosterForm } from "./roster.js";
import { entrantName } from "./standings.js";

const NEXT_STEP = { registering: ["play", "start"], running: ["pause", "pause"], paused: ["play", "resume"] };

export class Organiser {
  /** `refresh()` brings the whole screen up to date. */
  constructor(tournament, me, refresh) {
    const { id, club_id: clubId, status } = tournament;
    Object.assign(this, { id, clubId, me, refresh, path: `/tournaments/${id}` });
    this.links = JoinLinks.ofTournament(tournament);
    [this.controls, this.handOut] = [h("div", { class: "buttons" }), h("div", { class: "buttons" })];
    this.list = h("ul", { class: "rows entrants" });
    this.lateNote = h("p", {}, t("organiser.late"));
    this.people = h("details", { open: status === "registering" }, h("summary", {}, t("organiser.entrants")), this.handOut, this.list, loopbackWarning());
    this.entering = h("details", { open: status === "registering" }, h("summary", {}, t("organiser.enter")), this.waysIn());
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

  waysIn() {
    const { path, clubId } = this;
    const onEntered = (entrants) => {
      this.links.keep(entrants);
      this.people.open = true;
      return this.refresh();
    };
    const outcome = h("small", { role: "status" }, t("organiser.all_members_about"));
    const enterAll = async () => {
      const { items } = await post(`${path}/entrants`, { all_members: true });
      fill(outcome, items.length ? t("roster.entered", { count: items.length }) : t("roster.nobody_new"));
    };
    return h(
      "div",
      { class: "seat-form" },
      this.lateNote,
      clubId && [button("people", t("organiser.all_members"), this.doing(enterAll)), outcome],
      rosterForm(`${path}/roster`, onEntered, { isInClub: Boolean(clubId) }),
      button(robot(), t("organiser.add_bot"), this.doing(() => post(`${path}/entrants`, { bot: "greedy" })), { "data-repeats": true }),
    );
  }

  /** Reads what an organiser needs beyond the standings. */
  async read() {
    if (this.clubId && Object.keys(this.links.tokens).length) {
      this.links.dropReplaced(await getAll(`/clubs/${this.clubId}/members`, { limit: 1000 }));
    }
    return getAll(`${this.path}/entrants`, { limit: 1000 });
  }

  update(tournament, entrants) {
    const { status, clock_stopped } = tournament;
    const [isOpen, hasRoom] = [status in NEXT_STEP, takesEntrants(tournament)];
    if (!isOpen && !this.clubId) this.links.forget();
    if (this.lateNote.hidden && status !== "registering") this.entering.open = false; // make room for the standings
    this.lateNote.hidden = status === "registering";
    this.entering.hidden = !hasRoom;
    redraw(this.controls, [status, clock_stopped], () => isOpen && this.steps(tournament));
    this.playing = entrants.filter((entrant) => entrant.status !== "withdrawn");
    const hasLinks = isOpen && this.links.of(this.playing).length > 0;
    redraw(this.handOut, hasLinks, () => hasLinks && this.links.buttons(() => this.playing));
    const rows = entrants.map(({ last_seen_at, ...entrant }) => ({ ...entrant, isHere: isOpen && Boolean(last_seen_at) }));
    redraw(this.list, [rows, isOpen, hasRoom], () =>
      rows.length ? rows.map((row) => this.row(row, isOpen, hasRoom)) : h("li", {}, t("tournament.nobody")),
    );
  }

  steps({ status, clock_stopped }) {
    const [picture, step] = NEXT_STEP[status];
    const stopClocks = this.doing(() => post(`${this.path}/pause`, { stop_clocks: true }));
    return [
      button(picture, t(`organiser.${step}`), this.doing(() => post(`${this.path}/${step}`)), { class: "primary", "data-key": "step" }),
      status !== "registering" && !clock_stopped
        && button("wait", t(status === "paused" ? "organiser.stop_clocks" : "organiser.pause_and_stop"), stopClocks, { "data-key": "step" }),
      ownLinkButton({ tournament: this.id }),
      button("cross", t("organiser.cancel"), this.doing(() => this.cancel())),
    ];
  }

  row(entrant, isOpen, hasRoom) {
    const { id, status, player_id } = entrant;
    const [name, path] = [entrantName(entrant), `${this.path}/entrants/${id}`];
    const key = (picture, what, work) => iconButton(picture, t(`organiser.${what}`, { name }), this.doing(work), what + id);
    const note = phrase(`entrant_status.${status}`) ?? (entrant.isHere && t("organiser.here"));
    const isErased = entrant.name === null;
    return h(
      "li",
      {},
      h("div", { class: "person" }, h("span", { class: "who" }, botTag(entrant), h("bdi", {}, name)), note && h("span", { class: `tag ${status}` }, note)),
      // A new link for oneself would sign this page out.
      isOpen && !isErased && player_id && player_id !== this.me.id && key("link", "link_of", () => this.links.show(entrant)),
      !isErased && key("pencil", "rename", () => this.rename(path, name)),
      isOpen && status === "active" && key("cross", "withdraw", () => this.withdraw(path, name)),
      hasRoom && !isErased && status !== "active" && key("again", "reinstate", () => post(`${path}/reinstate`)),
    );
  }

  rename(path, name) {
    const input = field(t("organiser.new_name"), nameInput(name));
    return askInForm(t("organiser.rename", { name }), input, t("save"), (fields) => patch(path, { name: fields.name.value.trim() }));
  }

  async withdraw(path, name) {
    if (await areYouSure(t("organiser.withdraw_sure", { name }), t("yes"))) await remove(path);
  }

  async cancel() {
    if (await areYouSure(t("organiser.cancel_sure"), t("organiser.cancel"))) await remove(this.path);
  }
}
