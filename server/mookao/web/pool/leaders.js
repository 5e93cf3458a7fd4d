// A pool's leaderboard.

import { decimal, t } from "../text/i18n.js";
import { intervalBar, nameCell, rankingTable } from "../tournament/standings.js";
import { h } from "../ui/dom.js";
import { PagedList } from "../ui/lists.js";

const SHOWN = 100;

export const leadersList = (poolId, me, ifEmpty) =>
  new PagedList(`/pools/${poolId}/leaderboard`, {}, SHOWN, (leaders) => (leaders.length ? leadersTable(leaders, me) : h("p", {}, ifEmpty)));

function leadersTable(leaders, me) {
  // A rating is the low end of a player's likely skill, so the high end is as far above `mu`.
  const highest = ({ mu, rating }) => 2 * mu - rating;
  const [least, most] = [Math.min(...leaders.map(({ rating }) => rating)), Math.max(...leaders.map(highest))];
  const share = (skill) => (skill - least) / (most - least);
  const hasNamesake = (leader) => leaders.some((other) => other !== leader && other.name === leader.name);
  const idOf = (leader) => hasNamesake(leader) && leader.external_id && h("small", {}, leader.external_id);
  const barOf = (leader) => {
    const [low, high] = [leader.rating, highest(leader)];
    return intervalBar(share(low), share(leader.mu), share(high), `${decimal(low, 1)} – ${decimal(high, 1)}`);
  };
  return rankingTable(t("nav.leaderboard"), leaders, {
    isMine: (leader) => leader.player_id === me?.id,
    rankOf: (leader) => leader.rank,
    nameCellOf: (leader) => nameCell({ name: leader.name, bot: leader.kind === "bot" ? t("seat.bot") : null }, idOf(leader)),
    columns: [
      ["number extra", t("standings.games"), (leader) => leader.games],
      ["number score", t("leaderboard.rating"), (leader) => decimal(leader.rating, 1)],
      ["bar", t("leaderboard.skill"), barOf],
    ],
  });
}
