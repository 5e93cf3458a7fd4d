// /?tournaments: those there are, and a new one.

import { cow } from "../art/cow.js";
import { get } from "../client/http.js";
import { linkTo } from "../client/links.js";
import { t } from "../text/i18n.js";
import { newTournamentForm } from "../tournament/new-tournament.js";
import { tournamentRow } from "../tournament/row.js";
import { linkButton } from "../ui/buttons.js";
import { fill, h } from "../ui/dom.js";
import { setTitle } from "../ui/header.js";
import { listPanel } from "../ui/lists.js";

export async function show(main, me) {
  const [rulesets, listed, mine] = await Promise.all([
    get("/rulesets"),
    get("/tournaments"),
    me ? get("/tournaments", { mine: true }) : { items: [] },
  ]);
  const others = listed.items.filter(({ id }) => !mine.items.some((own) => own.id === id));
  setTitle(t("nav.tournaments"));
  fill(
    main,
    h(
      "div",
      { class: "tournaments" },
      h(
        "div",
        { class: "column" },
        h("div", { class: "banner" }, cow("waving"), h("div", {}, h("h1", {}, t("nav.tournaments")), h("p", {}, t("tournaments.about")))),
        h("div", { class: "panel to-clubs" }, h("p", {}, t("clubs.from_tournaments")), linkButton("people", t("nav.clubs"), linkTo({ clubs: "" }))),
        listPanel(t("tournaments.mine"), mine.items.map(tournamentRow)),
        listPanel(t("tournaments.listed"), others.map(tournamentRow)),
      ),
      newTournamentForm(rulesets.items, me),
    ),
  );
}
