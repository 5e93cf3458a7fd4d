// Handing a bot in, and what became of each one.

import { get, getFirst, post, remove } from "../client/http.js";
import { dateAndTime, t } from "../text/i18n.js";
import { warningNotes } from "../tournament/warnings.js";
import { button, once } from "../ui/buttons.js";
import { areYouSure } from "../ui/dialog.js";
import { buttonRow, fill, folded, h, redraw, stack } from "../ui/dom.js";
import { download } from "../ui/fields.js";
import { deadlineNote, isClosed, sendingNotes, submissionState, versionName } from "./words.js";

const MAX_MEGABYTES = 20;
export const MOST_ON_A_PAGE = 100;
const LISTED_AT_ONCE = 20;

export const logText = (text) => h("pre", { class: "bot-log", tabindex: 0, lang: "en" }, text);

export class Submissions {
  count = LISTED_AT_ONCE;

  /** `isOwn` is false where an admin looks at a member's. */
  constructor(clubId, playerId, isOwn, refresh) {
    Object.assign(this, { path: `/clubs/${clubId}/submissions`, playerId, isOwn, refresh });
    [this.upload, this.list] = [stack(), h("ul", { class: "rows submissions" })];
    this.refusal = h("p", { class: "warning", role: "alert", hidden: true }, t("bot.too_large", { most: MAX_MEGABYTES }));
    this.warnings = h("div");
    const showMore = () => {
      this.count += LISTED_AT_ONCE;
      return refresh();
    };
    this.more = button("plus", t("show_more"), showMore, { class: "plain", hidden: true });
    this.element = h("section", { class: "panel" }, h("h2", {}, t("bot.handed_in")), this.upload, this.refusal, this.warnings, this.list, this.more);
  }

  async handIn(content, file_name) {
    fill(this.warnings, warningNotes((await post(this.path, content, { player_id: this.playerId, file_name })).warnings));
    await this.refresh();
  }

  chooser() {
    const file = h("input", { type: "file", accept: ".py,.zip", hidden: true });
    const choose = button("put", t(this.isOwn ? "bot.upload" : "bot.upload_for"), () => file.click(), { class: "primary" });
    const send = async () => {
      const [chosen] = file.files;
      this.refusal.hidden = !(chosen?.size > MAX_MEGABYTES * 2 ** 20);
      // The file is copied, since a browser won't read it again once its editor has saved it.
      const content = chosen && this.refusal.hidden && new Blob([await chosen.arrayBuffer()]);
      file.value = ""; // or the same file couldn't be chosen again
      if (!content) return;
      await this.handIn(content, chosen.name);
    };
    file.addEventListener("change", () => once(choose, send));
    return [h("p", {}, t(this.isOwn ? "bot.upload_about" : "bot.upload_for_about", { most: MAX_MEGABYTES })), choose, file];
  }

  row(submission, isLatest, hasHost, mayChange) {
    const [look, state] = submissionState(submission);
    const { id, version, file_name: fileName, status, log, created_at: sent } = submission;
    const named = { version: versionName(submission) };
    const save = async () => {
      const content = await get(`${this.path}/${id}/file`);
      const stem = fileName?.replace(/\.(py|zip)$/i, "") ?? "bot";
      download(`${stem}-${version}.${(await content.slice(0, 2).text()) === "PK" ? "zip" : "py"}`, content);
    };
    const goBack = async () => {
      const about = [t("bot.go_back_about"), !this.isOwn && t("bot.upload_for_about", { most: MAX_MEGABYTES })];
      if (await areYouSure(t("bot.go_back_sure", named), t("bot.go_back"), about)) await this.handIn(await get(`${this.path}/${id}/file`), fileName);
    };
    const destroy = async () => {
      const about = [t("bot.delete_file"), status === "active" && t(this.isOwn ? "bot.delete_own" : "bot.delete_other")];
      if (await areYouSure(t("bot.delete_sure", named), t("bot.delete"), about)) await remove(`${this.path}/${id}`).then(this.refresh);
    };
    const sending = [dateAndTime(sent, "medium"), ...sendingNotes(submission)].join(" · ");
    const title = [h("strong", {}, h("bdi", {}, named.version)), " ", h("span", { class: `tag ${look}` }, state), " ", h("small", {}, sending)];
    const report = status === "checking" ? h("p", { role: "status" }, t(hasHost ? "bot.checking" : "bot.no_host")) : logText(log);
    const isEarlier = status === "replaced" && this.active?.version !== version;
    const buttons = buttonRow(
      mayChange && isEarlier && button("again", t("bot.go_back"), goBack),
      button("save", t("bot.download"), save),
      mayChange && button("cross", t("bot.delete"), destroy),
    );
    return h("li", {}, folded(title, [report, buttons], { open: isLatest }), warningNotes(submission.warnings));
  }

  /** Returns whether one is being checked. */
  async read(club, member) {
    const { items, hasMore } = await getFirst(this.path, { player_id: this.playerId, limit: MOST_ON_A_PAGE }, this.count);
    this.more.hidden = !hasMore;
    if (hasMore && items.every(({ status }) => status !== "active")) {
      items.push(...(await get(this.path, { player_id: this.playerId, status: "active" })).items);
    }
    const mayUpload = !this.isOwn || !(club.suspended || isClosed(club, member));
    Object.assign(this, { items, mayUpload, active: items.find(({ status }) => status === "active") });
    redraw(this.upload, [club.submissions_close_at, member.submissions_close_at, isClosed(club, member), mayUpload], () => [
      deadlineNote(club, member, this.isOwn ? "your" : "its"),
      this.isOwn && club.suspended && h("p", { class: "warning" }, t("club.you_are_suspended")),
      mayUpload && this.chooser(),
    ]);
    const isChecking = items.some(({ status }) => status === "checking");
    const rows = () => items.map((submission, index) => this.row(submission, index === 0, club.host_online, mayUpload));
    redraw(this.list, [items, mayUpload, isChecking && club.host_online], () => (items.length ? rows() : h("li", {}, t("bot.none"))));
    return isChecking;
  }
}
