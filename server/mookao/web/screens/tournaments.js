// /?tournaments: those there are, and a new one.

import { get } from "../client/http.js";
import { linkTo } from "../client/links.js";
import { t } from "../text/i18n.js";
import { newTournamentForm } from "../tournament/new-tournament.js";
import { tournamentRow } from "../tournament/row.js";
import { linkButton } from "../ui/buttons.js";
import { fill, h } from "../ui/dom.js";
import { setTitle } from "../ui/header.js";
import { PagedList, listPanel, rowList } from "../ui/lists.js";
import { listsPage } from "../ui/pages.js";

const SHOWN = 20;

export async function show(main, me) {
  const mine = me && new PagedList("/tournaments", { mine: true }, SHOWN, (items) => rowList(items.map(tournamentRow)));
  const [rulesets, own] = await Promise.all([get("/rulesets"), mine?.refresh()]);
  const isOthers = ({ id }) => !own?.some((one) => one.id === id);
  const listed = new PagedList("/tournaments", {}, SHOWN, (items) => rowList(items.filter(isOthers).map(tournamentRow)));
  await listed.refresh();
  setTitle(t("nav.tournaments"));
  const lists = [
    h("div", { class: "panel to-clubs" }, h("p", {}, t("clubs.from_tournaments")), linkButton("people", t("nav.clubs"), linkTo({ clubs: "" }))),
    listPanel(t("tournaments.mine"), mine?.element),
    listPanel(t("tournaments.listed"), listed.element),
  ];
  fill(main, listsPage(t("nav.tournaments"), t("tournaments.about"), lists, newTournamentForm(rulesets.items, me)));
}
