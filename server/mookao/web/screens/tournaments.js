// /?tournaments: those there are, and a new one.

import { get } from "../client/http.js";
import { linkTo } from "../client/links.js";
import { t } from "../text/i18n.js";
import { newTournamentForm } from "../tournament/new-tournament.js";
import { tournamentRow } from "../tournament/row.js";
import { linkButton } from "../ui/buttons.js";
import { fill, h } from "../ui/dom.js";
import { setTitle } from "../ui/header.js";
import { listPanel } from "../ui/lists.js";
import { listsPage } from "../ui/pages.js";

export async function show(main, me) {
  const [rulesets, listed, mine] = await Promise.all([
    get("/rulesets"),
    get("/tournaments"),
    me ? get("/tournaments", { mine: true }) : { items: [] },
  ]);
  const others = listed.items.filter(({ id }) => !mine.items.some((own) => own.id === id));
  setTitle(t("nav.tournaments"));
  const lists = [
    h("div", { class: "panel to-clubs" }, h("p", {}, t("clubs.from_tournaments")), linkButton("people", t("nav.clubs"), linkTo({ clubs: "" }))),
    listPanel(t("tournaments.mine"), mine.items.map(tournamentRow)),
    listPanel(t("tournaments.listed"), others.map(tournamentRow)),
  ];
  fill(main, listsPage(t("nav.tournaments"), t("tournaments.about"), lists, newTournamentForm(rulesets.items, me)));
}
