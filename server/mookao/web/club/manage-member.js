// What an admin can do to one member.

import { get, patch, remove } from "../client/http.js";
import { t } from "../text/i18n.js";
import { personName } from "../text/names.js";
import { areYouSure, askInForm, offerActions } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { deadlineInput, field, nameInput, readDeadline } from "../ui/fields.js";

export const externalIdField = (value) =>
  field(t("members.external_id"), h("input", { name: "external_id", value, autocomplete: "off", placeholder: t("optional") }));

function edit(path, member) {
  const fields = [field(t("members.name"), nameInput(member.name), t("members.edit_about")), externalIdField(member.external_id)];
  return askInForm(t("members.edit"), fields, t("save"), ({ name, external_id }) => {
    const newName = name.value.trim();
    // A name that is sent replaces the member's names in tournaments too.
    return patch(path, { name: newName === member.name ? undefined : newName, external_id: external_id.value.trim() });
  });
}

function setDeadline(path, member) {
  const input = field(t("bot.deadline"), deadlineInput("deadline", member.submissions_close_at), t("members.deadline_hint"));
  return askInForm(personName(member), input, t("save"), ({ deadline }) => patch(path, { submissions_close_at: readDeadline(deadline) }));
}

export async function manageMember(clubId, member, me, links) {
  const [{ player_id: id, role, suspended }, name] = [member, personName(member)];
  const path = `/clubs/${clubId}/members/${id}`;
  const isOther = id !== me.id;
  const hasLink = isOther && (member.made_for_club || member.recoverable || (await get(`/players/${id}`)).owner_id === me.id);
  const ifSure = (picture, what, work) => {
    const words = t(`members.${what}`);
    return [picture, words, async () => (await areYouSure(name, words, [t(`members.${what}_about`), !isOther && t("members.demote_self")])) && work()];
  };
  const actions = [
    hasLink && ["link", t("members.link"), () => links.show(member)],
    ["pencil", t("members.edit"), () => edit(path, member)],
    ["wait", t("members.set_deadline"), () => setDeadline(path, member)],
    role === "admin"
      ? ifSure("minus", "demote", () => patch(path, { role: "member" }))
      : ifSure("plus", "promote", () => patch(path, { role: "admin" })),
    suspended && ["play", t("members.restore"), () => patch(path, { suspended: false })],
    !suspended && isOther && ifSure("pause", "suspend", () => patch(path, { suspended: true })),
    isOther && ifSure("cross", "remove", () => remove(path)),
  ];
  await offerActions(name, actions, isOther && !hasLink && h("small", {}, t("organiser.no_link")));
}
