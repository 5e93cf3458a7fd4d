// The club's tournaments, and for an admin a new one.

import { t } from "../text/i18n.js";
import { newTournamentForm } from "../tournament/new-tournament.js";
import { tournamentRow } from "../tournament/row.js";
import { h } from "../ui/dom.js";
import { PagedList, rowList } from "../ui/lists.js";
import { isAdminOf } from "./membership.js";

const SHOWN = 5;

export class Tournaments {
  constructor(club, rulesets, me) {
    const draw = (items) => rowList(items.map(tournamentRow)) || h("p", {}, t("club.no_tournaments"));
    this.list = new PagedList("/tournaments", { club_id: club.id }, SHOWN, draw);
    this.element = h(
      "section",
      { class: "panel" },
      h("h2", {}, t("nav.tournaments")),
      this.list.element,
      isAdminOf(club) && h("details", {}, h("summary", {}, t("tournaments.new")), newTournamentForm(rulesets, me, club.id)),
    );
  }

  refresh() {
    return this.list.refresh();
  }
}
