// How an admin brings people in: an invitation, a roster or one by one; and their links.

import { Problem, patch, post } from "../client/http.js";
import { linkToShare } from "../client/links.js";
import { guest } from "../client/session.js";
import { t } from "../text/i18n.js";
import { handOut, handOutState } from "../tournament/hand-out.js";
import { showLink } from "../tournament/links.js";
import { rosterForm } from "../tournament/roster.js";
import { button, form, submitButton } from "../ui/buttons.js";
import { areYouSure } from "../ui/dialog.js";
import { buttonRow, folded, h, redraw, stack } from "../ui/dom.js";
import { field, linkToCopy, loopbackWarning, nameInput } from "../ui/fields.js";
import { externalIdField } from "./manage-member.js";

export class Recruiting {
  /** `refresh()` brings the whole screen up to date. */
  constructor(club, links, refresh) {
    Object.assign(this, { links, refresh, path: `/clubs/${club.id}` });
    [this.invite, this.handOut] = [stack(), stack()];
    const roster = rosterForm(`${this.path}/roster`, (members) => this.welcome(members), { words: "recruiting", isInClub: true });
    this.element = h(
      "section",
      { class: "panel recruiting" },
      h("h2", {}, t("recruiting.title")),
      folded(t("recruiting.roster"), roster.element, { open: club.member_count === 1 }),
      folded(t("recruiting.by_name"), this.oneMemberForm()),
      folded(t("recruiting.invite"), this.invite),
      this.handOut,
      loopbackWarning(),
    );
  }

  async welcome(members) {
    await this.links.keep(members);
    await this.refresh();
  }

  oneMemberForm() {
    const add = async (element) => {
      const { name, external_id } = element.elements;
      // Their links couldn't be told apart.
      const isNamesake = (other) => other.name.localeCompare(name.value.trim(), undefined, { sensitivity: "accent" }) === 0;
      if (!external_id.value.trim() && (await this.links.readPeople()).some(isNamesake)) throw new Problem({ code: "namesake" });
      const member = await post(`${this.path}/members`, { name: name.value.trim(), external_id: external_id.value.trim() || undefined });
      element.reset();
      await this.welcome([member]);
      await this.links.show(member);
    };
    const name = field(t("members.name"), nameInput(null, { autocomplete: "off" }));
    return form({ class: "seat-form" }, add, name, externalIdField(), submitButton("plus", t("recruiting.add"), ""));
  }

  update(club, members) {
    this.links.title = club.name;
    redraw(this.invite, club.invite_code, () => this.drawInvite(club));
    const state = handOutState(this.links, members);
    redraw(this.handOut, state, () => state.all > 0 && [
      h("h3", {}, t("recruiting.links", state)),
      h("small", {}, t(guest() ? "recruiting.links_for_this_visit" : "recruiting.links_about")),
      handOut(this.links, members, this.refresh),
      state.count > 0 && button("cross", t("recruiting.forget"), () => this.forgetLinks(), { class: "plain" }),
    ]);
  }

  drawInvite({ id, invite_code }) {
    const link = linkToShare({ club: id }, { invite: invite_code });
    return [
      h("p", {}, t("recruiting.invite_about")),
      linkToCopy(t("lobby.link"), link),
      buttonRow(
        button("screen", t("recruiting.qr"), () => showLink(t("lobby.link"), t("recruiting.invite_about"), link)),
        button("again", t("recruiting.renew"), () => this.renewInvite()),
      ),
    ];
  }

  async renewInvite() {
    if (!(await areYouSure(t("recruiting.renew_sure"), t("recruiting.renew"), t("recruiting.renew_about")))) return;
    await patch(this.path, { renew_invite_code: true });
    await this.refresh();
  }

  async forgetLinks() {
    if (!(await areYouSure(t("recruiting.forget_sure"), t("recruiting.forget"), t("recruiting.forget_about")))) return;
    this.links.forget();
    await this.refresh();
  }
}
