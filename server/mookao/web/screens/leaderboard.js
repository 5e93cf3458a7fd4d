// /?leaderboard[=<ruleset>]: the best rated players.

import { cow } from "../art/cow.js";
import { get } from "../client/http.js";
import { linkTo, query } from "../client/links.js";
import { decimal, t } from "../text/i18n.js";
import { intervalBar, nameCell, rankCell, rankingTable } from "../tournament/standings.js";
import { fill, h } from "../ui/dom.js";
import { setTitle } from "../ui/header.js";

function table(leaders, me) {
  // A rating is the low end of a player's likely skill, so the high end is as far above `mu`.
  const highest = ({ mu, rating }) => 2 * mu - rating;
  const [least, most] = [Math.min(...leaders.map(({ rating }) => rating)), Math.max(...leaders.map(highest))];
  const share = (skill) => (skill - least) / (most - least);
  const row = (leader) => {
    const { rank, name, kind, games, rating, mu } = leader;
    const words = `${decimal(rating, 1)} – ${decimal(highest(leader), 1)}`;
    return h(
      "tr",
      { class: leader.player_id === me?.id ? "mine" : null },
      rankCell(rank),
      nameCell({ name, bot: kind === "bot" ? t("seat.bot") : null }),
      h("td", { class: "number extra" }, games),
      h("td", { class: "number score" }, decimal(rating, 1)),
      h("td", { class: "bar" }, intervalBar(share(rating), share(mu), share(highest(leader)), words)),
    );
  };
  const columns = [
    ["number extra", t("standings.games")],
    ["number score", t("leaderboard.rating")],
    ["bar", t("leaderboard.skill")],
  ];
  return rankingTable(t("nav.leaderboard"), columns, leaders.map(row));
}

export async function show(main, me) {
  const { items: rulesets } = await get("/rulesets");
  const chosen = query.get("leaderboard") || rulesets[0].name;
  const { items: leaders } = await get(`/leaderboards/${encodeURIComponent(chosen)}`);
  const tab = ({ name, title }) =>
    h("a", { class: "button", href: linkTo({ leaderboard: name }), "aria-current": name === chosen && "page" }, title);
  setTitle(t("nav.leaderboard"));
  fill(
    main,
    h(
      "div",
      { class: "column leaderboard" },
      h("div", { class: "banner" }, cow("waving"), h("div", {}, h("h1", {}, t("nav.leaderboard")), h("p", {}, t("leaderboard.about")))),
      h(
        "section",
        { class: "panel" },
        h("div", { class: "buttons" }, rulesets.map(tab)),
        leaders.length ? table(leaders, me) : h("p", { class: "lead" }, t("leaderboard.empty")),
      ),
    ),
  );
}
