// What only an organiser sees: starting and pausing, entering people, and their links.

import { robot } from "../art/animals.js";
import { getOrNull, patch, post, remove } from "../client/http.js";
import { goTo } from "../client/links.js";
import { botTag } from "../game/seats.js";
import { keyButton, keyReminder } from "../player/key.js";
import { dateAndTime, phrase, t } from "../text/i18n.js";
import { personName } from "../text/names.js";
import { button, iconButton } from "../ui/buttons.js";
import { areYouSure, askInForm, askToRename, askWhich } from "../ui/dialog.js";
import { buttonRow, fill, folded, h, redraw, stack } from "../ui/dom.js";
import { loopbackWarning } from "../ui/fields.js";
import { botChoice, houseBotName } from "../ui/rules-form.js";
import { takesEntrants, takesReturns } from "./admission.js";
import { ofCancelling, ofStarting, ofWithdrawing } from "./consequences.js";
import { handOut, handOutState } from "./hand-out.js";
import { JoinLinks } from "./links.js";
import { rosterForm } from "./roster.js";
import { scheduleFields, scheduleOf } from "./schedule.js";
import { entrantName } from "./standings.js";

const NEXT_STEP = { registering: ["play", "start"], running: ["pause", "pause"], paused: ["play", "resume"] };

export class Organiser {
  /** `refresh()` brings the whole screen up to date. */
  constructor(tournament, me, houseBots, refresh) {
    const { id, club_id: clubId, status } = tournament;
    Object.assign(this, { id, clubId, me, refresh, path: `/tournaments/${id}` });
    this.links = JoinLinks.ofTournament(tournament, me);
    [this.controls, this.handOut] = [buttonRow(), h("div", { class: "seat-form hand-out" })];
    this.list = h("ul", { class: "rows entrants" });
    this.lateNote = h("p", {}, t("organiser.late"));
    this.people = folded(t("organiser.entrants"), [this.handOut, this.list, loopbackWarning()], { open: status === "registering" });
    this.entering = folded(t("organiser.enter"), this.waysIn(houseBots), { open: status === "registering" });
    this.element = h(
      "section",
      { class: "panel organiser" },
      h("header", {}, h("h2", {}, t("organiser.title")), this.controls),
      keyReminder(me, t("key.of_organiser"), { tournament: id }),
      h("div", { class: "halves" }, this.entering, this.people),
    );
  }

  doing(work) {
    return () => work().then(this.refresh);
  }

  waysIn(houseBots) {
    const { path, clubId } = this;
    const onEntered = async (entrants) => {
      await this.links.keep(entrants);
      this.people.open = true;
      await this.refresh();
    };
    const outcome = h("small", { role: "status" }, t("organiser.all_members_about"));
    const enterAll = async () => {
      const { items } = await post(`${path}/entrants`, { all_members: true });
      fill(outcome, items.length ? t("roster.entered", { count: items.length }) : t("roster.nobody_new"));
    };
    const bot = botChoice(houseBots, null, { "aria-label": t("home.bot_kind") }, houseBotName);
    const addBot = this.doing(() => post(`${path}/entrants`, { bot: bot.value }));
    const reinstate = (entrantId) => post(`${path}/entrants/${entrantId}/reinstate`).then(this.refresh);
    this.roster = rosterForm(`${path}/roster`, onEntered, { isInClub: Boolean(clubId), reinstate });
    return stack(
      this.lateNote,
      clubId && [button("people", t("organiser.all_members"), this.doing(enterAll)), outcome],
      this.roster.element,
      h("div", { class: "add-bot" }, button(robot(), t("organiser.add_bot"), addBot, { "data-repeats": true }), bot),
    );
  }

  update(tournament, entrants) {
    const { status, clock_stopped } = tournament;
    const [isOpen, hasRoom] = [status in NEXT_STEP, takesEntrants(tournament)];
    if (!isOpen && !this.clubId) this.links.forget();
    if (this.lateNote.hidden && status !== "registering") this.entering.open = false; // make room for the standings
    this.lateNote.hidden = status === "registering";
    this.entering.hidden = !hasRoom;
    Object.assign(this, { tournament, entrants });
    redraw(this.controls, [status, clock_stopped], () => (isOpen ? this.steps(tournament) : button("again", t("same_again"), () => this.copy(), { class: "primary" })));
    redraw(this.handOut, isOpen && handOutState(this.links, entrants), () => isOpen && handOut(this.links, entrants, this.refresh));
    const seen = (at) => isOpen && at && t("organiser.last_seen", { when: dateAndTime(at, "short") });
    const rows = entrants.map(({ last_seen_at, ...entrant }) => ({ ...entrant, seen: seen(last_seen_at) }));
    const mayReturn = takesReturns(tournament);
    redraw(this.list, [rows, isOpen, mayReturn, tournament.check_in_open], () =>
      rows.length ? rows.map((row) => this.row(row, isOpen, mayReturn)) : h("li", {}, t("tournament.nobody")),
    );
  }

  steps({ status, clock_stopped }) {
    const [picture, step] = NEXT_STEP[status];
    const stopClocks = this.doing(() => post(`${this.path}/pause`, { stop_clocks: true }));
    return [
      button(picture, t(`organiser.${step}`), this.doing(() => this.take(step)), { class: "primary", "data-key": "step" }),
      status !== "registering" && !clock_stopped
        && button("wait", t(status === "paused" ? "organiser.stop_clocks" : "organiser.pause_and_stop"), stopClocks, { "data-key": "step" }),
      status === "registering" && button("wait", t("schedule.change"), this.doing(() => this.reschedule())),
      keyButton(this.me, { tournament: this.id }),
      button("cross", t("organiser.cancel"), this.doing(() => this.cancel())),
    ];
  }

  /** Starting pairs a round, and so may resuming. Neither can be undone, and whoever isn't entered by then misses it. */
  async take(step) {
    const list = step !== "pause" && !this.entering.hidden && this.roster.unfinished();
    if (list) {
      const about = [list.add ? t("organiser.list_waits", list) : t("organiser.list_unread"), ...(step === "start" ? ofStarting(this.tournament, this.entrants) : [])];
      const choice = await askWhich(t(`organiser.${step}_sure`), about, [
        list.add && ["tick", t("organiser.enter_them_first", list), "with", "primary"],
        ["play", t("organiser.go_without"), "without", "danger"],
      ]);
      if (!choice) return;
      if (choice === "with") await list.add();
      if (choice === "with" && this.tournament.check_in_open) return this.take(step); // to say that they haven't checked in
    } else if (step === "start") {
      if (!(await areYouSure(t("organiser.start_sure"), t("organiser.start"), ofStarting(this.tournament, this.entrants)))) return;
    }
    await post(`${this.path}/${step}`);
  }

  row(entrant, isOpen, mayReturn) {
    const { id, status, seen, external_id, checked_in } = entrant;
    const [name, path] = [personName(entrant), `${this.path}/entrants/${id}`];
    const key = (picture, what, work) => iconButton(picture, t(`organiser.${what}`, { name }), this.doing(work), what + id);
    const isCheckingIn = this.tournament.check_in_open && status === "active";
    const note = phrase(`entrant_status.${status}`) ?? (isCheckingIn ? checked_in && t("schedule.checked_in") : seen && t("organiser.here"));
    const isErased = entrant.name === null;
    const hasLink = this.links.getsLink(entrant) || (entrant.recoverable && entrant.player_id !== this.me.id);
    const rename = () => askToRename(t("organiser.rename", { name }), t("organiser.new_name"), entrantName(entrant), path, t("organiser.rename_about"));
    return h(
      "li",
      {},
      h(
        "div",
        { class: "person" },
        h("span", { class: "who" }, botTag(entrant), h("bdi", {}, entrantName(entrant))),
        external_id && h("small", {}, external_id),
        note && h("span", { class: `tag ${status}`, title: seen }, note),
      ),
      isCheckingIn && !checked_in && key("tick", "check_in", () => post(`${path}/check-in`)),
      isOpen && hasLink && key("link", "link_of", () => this.links.show(entrant)),
      !isErased && key("pencil", "rename", rename),
      isOpen && status === "active" && key("cross", "withdraw", () => this.withdraw(path, name)),
      mayReturn && !isErased && status !== "active" && key("again", "reinstate", () => post(`${path}/reinstate`)),
    );
  }

  async withdraw(path, name) {
    if (await areYouSure(t("organiser.withdraw_sure", { name }), t("organiser.withdraw_do"), ofWithdrawing(this.tournament, "organiser"))) await remove(path);
  }

  reschedule() {
    const { tournament, path } = this;
    return askInForm(t("schedule.change"), scheduleFields(tournament), t("save"), (fields) => patch(path, scheduleOf(fields, tournament)));
  }

  async cancel() {
    const isWeekly = this.tournament.repeat && !this.tournament.started_at;
    const choice = await askWhich(t("organiser.cancel_sure"), ofCancelling(this.tournament), [
      isWeekly && ["next", t("organiser.skip_week"), "?keep_repeating=true", "primary"],
      ["tick", t(isWeekly ? "organiser.end_series" : "organiser.cancel"), "", "danger"],
    ]);
    if (choice !== null) await remove(this.path + choice);
  }

  async copy() {
    const choice = await askWhich(t("organiser.copy_sure"), [t("organiser.copy_about"), !this.clubId && t("organiser.copy_leaves_out")], [
      ["people", t("organiser.copy_with"), "with", "primary"],
      ["plus", t("organiser.copy_without"), "without"],
    ]);
    if (!choice) return;
    const { pool_id: poolId } = this.tournament;
    // A season that is over would never let it start.
    const pool = poolId && (await getOrNull(`/pools/${poolId}`, ({ status }) => status === 404));
    const unrated = poolId && (!pool || pool.status === "ended") && { pool_id: "", rated: false };
    await goTo({ tournament: (await post("/tournaments", { copy_of: this.id, copy_entrants: choice === "with", ...unrated })).id });
  }
}
