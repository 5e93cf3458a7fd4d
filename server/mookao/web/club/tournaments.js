// The club's tournaments, and for an admin a new one.

import { get } from "../client/http.js";
import { t } from "../text/i18n.js";
import { newTournamentForm } from "../tournament/new-tournament.js";
import { tournamentRow } from "../tournament/row.js";
import { h, redraw } from "../ui/dom.js";
import { isAdminOf } from "./membership.js";

export class Tournaments {
  constructor(club, rulesets, me) {
    this.clubId = club.id;
    this.list = h("ul", { class: "rows scrolling" });
    this.element = h(
      "section",
      { class: "panel" },
      h("h2", {}, t("nav.tournaments")),
      this.list,
      isAdminOf(club) && h("details", {}, h("summary", {}, t("tournaments.new")), newTournamentForm(rulesets, me, club.id)),
    );
  }

  async refresh() {
    const { items } = await get("/tournaments", { club_id: this.clubId, limit: 100 });
    const rows = () => items.map((tournament) => h("li", {}, tournamentRow(tournament)));
    redraw(this.list, items.map(({ id, status }) => [id, status]), () => (items.length ? rows() : h("li", {}, t("club.no_tournaments"))));
  }
}
