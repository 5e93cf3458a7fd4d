// A leaderboard's table: the public one, or a club's.

import { decimal, t } from "../text/i18n.js";
import { h } from "../ui/dom.js";
import { PagedList } from "../ui/lists.js";
import { intervalBar, nameCell, rankCell, rankingTable } from "./standings.js";

const SHOWN = 100;

export const leadersList = (ruleset, club_id, me, ifEmpty) =>
  new PagedList(`/leaderboards/${encodeURIComponent(ruleset)}`, { club_id }, SHOWN, (leaders) => (leaders.length ? leadersTable(leaders, me) : h("p", {}, ifEmpty)));

function leadersTable(leaders, me) {
  // A rating is the low end of a player's likely skill, so the high end is as far above `mu`.
  const highest = ({ mu, rating }) => 2 * mu - rating;
  const [least, most] = [Math.min(...leaders.map(({ rating }) => rating)), Math.max(...leaders.map(highest))];
  const share = (skill) => (skill - least) / (most - least);
  const hasNamesake = (leader) => leaders.some((other) => other !== leader && other.name === leader.name);
  const row = (leader) => {
    const { rank, name, kind, games, rating, mu, external_id } = leader;
    const words = `${decimal(rating, 1)} – ${decimal(highest(leader), 1)}`;
    return h(
      "tr",
      { class: leader.player_id === me?.id ? "mine" : null },
      rankCell(rank),
      nameCell({ name, bot: kind === "bot" ? t("seat.bot") : null }, hasNamesake(leader) && external_id && h("small", {}, external_id)),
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
