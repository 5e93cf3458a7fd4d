// /?leaderboard[=<ruleset>]: the best rated players.

import { get } from "../client/http.js";
import { linkTo, query } from "../client/links.js";
import { t } from "../text/i18n.js";
import { leadersList } from "../tournament/leaders.js";
import { buttonRow, fill, h } from "../ui/dom.js";
import { setTitle } from "../ui/header.js";
import { banner } from "../ui/pages.js";

export async function show(main, me) {
  const { items: rulesets } = await get("/rulesets");
  const chosen = query.get("leaderboard") || rulesets[0].name;
  const leaders = leadersList(chosen, null, me, t("leaderboard.empty"));
  await leaders.refresh();
  const tab = ({ name, title }) =>
    h("a", { class: "button", href: linkTo({ leaderboard: name }), "aria-current": name === chosen && "page" }, title);
  setTitle(t("nav.leaderboard"));
  fill(
    main,
    h(
      "div",
      { class: "column leaderboard" },
      banner(t("nav.leaderboard"), t("leaderboard.about")),
      h(
        "section",
        { class: "panel" },
        buttonRow(rulesets.map(tab)),
        leaders.element,
      ),
    ),
  );
}
