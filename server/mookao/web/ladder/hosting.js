// For a club's admin: who has handed a bot in, and the token for the machine that plays them.

import { getAll, post, remove } from "../client/http.js";
import { publicUrl } from "../client/place.js";
import { t } from "../text/i18n.js";
import { button } from "../ui/buttons.js";
import { ask, askWhich } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { linkToCopy } from "../ui/fields.js";
import { rowLink, rowList } from "../ui/lists.js";
import { MOST_ON_A_PAGE } from "./submissions.js";

export const submissionsButton = ({ id }) =>
  button("people", t("host.who"), async () => {
    const [members, active] = await Promise.all([getAll(`/clubs/${id}/members`), getAll(`/clubs/${id}/submissions`, { status: "active", limit: MOST_ON_A_PAGE })]);
    const versions = new Map(active.map(({ player_id, version }) => [player_id, version]));
    const row = ({ player_id, name }) => {
      const state = versions.has(player_id) ? ["active", t("bot.status.active")] : ["failed", t("host.none")];
      return rowLink({ bot: id, member: player_id }, null, name, versions.get(player_id), ...state);
    };
    const authors = members.filter(({ player_id, role }) => role === "member" || versions.has(player_id));
    authors.sort((one, other) => versions.has(one.player_id) - versions.has(other.player_id) || one.name.localeCompare(other.name));
    await ask(t("host.who"), () => rowList(authors.map(row)) || h("p", {}, t("tournament.nobody")));
  });

export const hostTokenButton = ({ id }) =>
  button("key", t("host.token"), async () => {
    const path = `/clubs/${id}/host-token`;
    const choices = [["again", t("host.new_token"), "new", "danger"], ["cross", t("host.end_token"), "end", "danger"]];
    const choice = await askWhich(t("host.token"), t("host.token_about"), choices);
    if (choice === "end") await remove(path);
    if (choice !== "new") return;
    const command = `mookao host --club ${id} --url ${publicUrl} --token ${(await post(path)).token}`;
    await ask(t("host.token"), () => h("div", { class: "seat-form" }, h("p", {}, t("host.run_this")), linkToCopy(t("host.command"), command)));
  });
