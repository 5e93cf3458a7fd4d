// The club's tournaments, and for an admin a new one.

import { t } from "../text/i18n.js";
import { newTournamentForm } from "../tournament/new-tournament.js";
import { tournamentRow } from "../tournament/row.js";
import { folded, h } from "../ui/dom.js";
import { PagedList, rowList } from "../ui/lists.js";
import { isAdminOf } from "./membership.js";

const SHOWN = 5;

export function tournamentsPanel(club, rulesets, me) {
  const draw = (items) => rowList(items.map(tournamentRow)) || h("p", {}, t("club.no_tournaments"));
  const list = new PagedList("/tournaments", { club_id: club.id }, SHOWN, draw);
  const creating = isAdminOf(club) && folded(t("tournaments.new"), newTournamentForm(rulesets, me, club.id));
  const element = h("section", { class: "panel" }, h("h2", {}, t("nav.tournaments")), list.element, creating);
  return { element, refresh: () => list.refresh() };
}
