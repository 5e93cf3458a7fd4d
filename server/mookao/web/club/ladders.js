// The club's ladders and the way to a member's own bot; and for an admin, a new ladder and the deadline.

import { get, getAll, patch } from "../client/http.js";
import { linkTo } from "../client/links.js";
import { hostNote, hostTokenButton, submissionsButton } from "../ladder/hosting.js";
import { newLadderForm } from "../ladder/settings.js";
import { aboutLadder, deadlineNote, isClosed } from "../ladder/words.js";
import { t } from "../text/i18n.js";
import { button, linkButton } from "../ui/buttons.js";
import { askInForm } from "../ui/dialog.js";
import { buttonRow, folded, h, redraw, stack } from "../ui/dom.js";
import { deadlineInput, field, readDeadline } from "../ui/fields.js";
import { rowLink } from "../ui/lists.js";
import { isAdminOf } from "./membership.js";

const row = (ladder) =>
  h("li", {}, rowLink({ ladder: ladder.id }, null, ladder.name, aboutLadder(ladder), ladder.status, t(`tournament_status.${ladder.status}`)));

export class Ladders {
  constructor(club, rulesets, houseBots) {
    [this.list, this.notes] = [h("ul", { class: "rows scrolling" }), stack()];
    this.element = h(
      "section",
      { class: "panel" },
      h("h2", {}, t("ladder.list")),
      this.list,
      this.notes,
      isAdminOf(club) && folded(t("ladder.new"), newLadderForm(rulesets, houseBots, club.id)),
    );
  }

  async setDeadline(club) {
    const input = field(t("bot.deadline"), deadlineInput("deadline", club.submissions_close_at), t("ladder.no_end_hint"));
    const save = ({ deadline }) => patch(`/clubs/${club.id}`, { submissions_close_at: readDeadline(deadline) });
    await this.refresh((await askInForm(t("bot.set_deadline"), input, t("save"), save)) ?? club);
  }

  async refresh(club) {
    const [ladders, own] = await Promise.all([getAll("/ladders", { club_id: club.id }), get(`/clubs/${club.id}/members/me`)]);
    this.own = own;
    const [isAdmin, deadlines] = [isAdminOf(club), [club.submissions_close_at, own.submissions_close_at]];
    const takesBots = ladders.length > 0 || club.host_online || club.host_here || club.needs_host || deadlines.some(Boolean);
    this.element.hidden = !(takesBots || isAdmin);
    redraw(this.list, ladders.map(({ id, name, status }) => [id, name, status]), () => (ladders.length ? ladders.map(row) : h("li", {}, t("ladder.none"))));
    redraw(this.notes, [takesBots, deadlines, isClosed(club, own), club.host_online, club.host_here], () =>
      takesBots && [
        deadlineNote(club, own),
        isAdmin && hostNote(club),
        buttonRow(
          linkButton("put", t("bot.title"), linkTo({ bot: club.id }), isAdmin ? "" : "primary"),
          isAdmin && [button("wait", t("bot.set_deadline"), () => this.setDeadline(club)), submissionsButton(club), !club.host_here && hostTokenButton(club)],
        ),
      ]);
  }
}
