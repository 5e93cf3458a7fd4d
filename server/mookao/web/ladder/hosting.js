// For a club's admin: who has handed a bot in, and the token for the machine that plays them.

import { getAll, post, remove } from "../client/http.js";
import { linkToStart } from "../client/links.js";
import { publicUrl } from "../client/place.js";
import { dateAndTime, t } from "../text/i18n.js";
import { personName } from "../text/names.js";
import { button } from "../ui/buttons.js";
import { ask, askWhich } from "../ui/dialog.js";
import { buttonRow, h, stack } from "../ui/dom.js";
import { linkToCopy } from "../ui/fields.js";
import { rowLink, rowList } from "../ui/lists.js";
import { MOST_ON_A_PAGE } from "./submissions.js";
import { sendingNotes, submissionState, versionName } from "./words.js";

export const submissionsButton = ({ id }) =>
  button("people", t("host.who"), async () => {
    const withStatus = (status) => getAll(`/clubs/${id}/submissions`, { status, limit: MOST_ON_A_PAGE });
    const [members, ...found] = await Promise.all([getAll(`/clubs/${id}/members`), ...["active", "checking", "failed"].map(withStatus)]);
    // The list is reversed, so that each member is left with its active submission, or else its latest.
    const versions = new Map(found.flat().reverse().map((submission) => [submission.player_id, submission]));
    const row = (member) => {
      const { player_id, submissions_close_at: deadline } = member;
      const submission = versions.get(player_id);
      const state = submission ? submissionState(submission) : ["failed", t("host.none")];
      const notes = submission ? [versionName(submission), ...sendingNotes(submission)] : [];
      if (deadline) notes.push(t("members.deadline", { when: dateAndTime(deadline, "medium") }));
      return rowLink({ bot: id, member: player_id }, null, personName(member), notes.join(" · "), ...state);
    };
    const authors = members.filter(({ player_id, role }) => role === "member" || versions.has(player_id));
    authors.sort((one, other) => versions.has(one.player_id) - versions.has(other.player_id) || one.name.localeCompare(other.name));
    await ask(t("host.who"), () => rowList(authors.map(row)) || h("p", {}, t("tournament.nobody")));
  });

/** A command works on another machine only with a token, so the note leads to making one. */
export function hostNote(club) {
  if (club.host_online) return club.host_here && h("p", {}, t("club.hosted_here"));
  if (club.host_here) return h("p", { class: "warning" }, t("club.not_hosted_now"), " ", h("code", {}, "mookao serve --host-bots"));
  return h("div", { class: "warning" }, stack(h("p", {}, t("bot.start_host")), buttonRow(hostTokenButton(club, t("club.host_command")))));
}

export const hostTokenButton = ({ id }, label = t("host.token")) =>
  button("key", label, async () => {
    const path = `/clubs/${id}/host-token`;
    const choices = [["again", t("host.new_token"), "new", "danger"], ["cross", t("host.end_token"), "end", "danger"]];
    const choice = await askWhich(t("host.token"), [t("host.token_about"), t("host.end_about")], choices);
    if (choice === "end") await remove(path);
    if (choice !== "new") return;
    const command = `.venv/bin/mookao host --club ${id} --url ${publicUrl} --token ${(await post(path)).token}`;
    await ask(t("host.token"), () => stack(h("p", {}, t("host.run_this")), linkToCopy(t("host.command"), command), h("small", {}, t("host.where"), " ", h("a", { href: linkToStart() }, "/start"))));
  });
