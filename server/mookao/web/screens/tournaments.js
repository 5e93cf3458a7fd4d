// /?tournaments: those there are, and a new one.

import { cow } from "../art/cow.js";
import { get } from "../client/http.js";
import { t } from "../text/i18n.js";
import { gameTitle } from "../text/names.js";
import { newTournamentForm } from "../tournament/new-tournament.js";
import { fill, h } from "../ui/dom.js";
import { setTitle } from "../ui/header.js";
import { listPanel, rowLink } from "../ui/lists.js";

const row = ({ id, name, ruleset, format, status }) =>
  rowLink({ tournament: id }, null, name, `${gameTitle(ruleset)} · ${t(`format.${format}`)}`, status, t(`tournament_status.${status}`));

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
        listPanel(t("tournaments.mine"), mine.items.map(row)),
        listPanel(t("tournaments.listed"), others.map(row)),
      ),
      newTournamentForm(rulesets.items, me),
    ),
  );
}
