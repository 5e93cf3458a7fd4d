// /?leaderboard[=<pool>]: the public pools and seasons, with their best rated players.

import { changes } from "../client/changes.js";
import { linkTo, query } from "../client/links.js";
import { Pools } from "../pool/pools.js";
import { t } from "../text/i18n.js";
import { fill, h } from "../ui/dom.js";
import { setTitle } from "../ui/header.js";
import { banner } from "../ui/pages.js";

const PAUSE_MS = 10_000;

export async function show(main, me) {
  const chosenId = query.get("leaderboard") || null;
  const pools = new Pools(me, { chosenId, onChoose: ({ id }) => history.replaceState(null, "", linkTo({ leaderboard: id })) });
  await pools.refresh(chosenId);
  setTitle(t("nav.leaderboard"));
  fill(main, h("div", { class: "column leaderboard" }, banner(t("nav.leaderboard"), t("leaderboard.about")), pools.element));
  for await (const _ of changes({ pauseMs: PAUSE_MS, topics: () => pools.topics, rereadIn: () => pools.timeToChange })) await pools.refresh();
}
