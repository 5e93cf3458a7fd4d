// /: go back to a game, a club or a tournament; start a game; or watch one.

import { cow } from "../art/cow.js";
import { changes } from "../client/changes.js";
import { isOver } from "../client/follow.js";
import { get, getAll, getOrNull } from "../client/http.js";
import { linkTo, linkToStart } from "../client/links.js";
import { clubRows } from "../club/row.js";
import { newGameForm } from "../game/new-game.js";
import { gameRow, isDue } from "../game/row.js";
import { keyReminder } from "../player/key.js";
import { t } from "../text/i18n.js";
import { tournamentRow } from "../tournament/row.js";
import { fill, h, redraw } from "../ui/dom.js";
import { PagedList, listPanel, rowList } from "../ui/lists.js";
import { complain } from "../ui/notices.js";

const GAMES_SHOWN = 6;
const TOURNAMENTS_SHOWN = 3;
const PAUSE_MS = 5000;

/** Those that wait for the visitor come first. */
async function unfinishedGames(me) {
  if (!me) return [];
  const filters = [{ mine: true, status: "playing" }, { challenges: true, status: "waiting" }, { mine: true, status: "waiting" }];
  const games = (await Promise.all(filters.map((filter) => getAll("/games", filter)))).flat();
  return games.sort((one, other) => isDue(other, me.id) - isDue(one, me.id));
}

/** Nothing here is waited for. */
function clubsAndTournaments() {
  const clubs = h("div", { class: "scrolling" });
  const tournaments = new PagedList("/tournaments", { mine: true }, TOURNAMENTS_SHOWN, (items) => rowList(items.map(tournamentRow)));
  tournaments.refresh().catch(complain);
  getOrNull("/clubs", ({ code }) => code === "needs_database").then((page) => page && fill(clubs, clubRows(page.items)), complain);
  return [listPanel(t("clubs.mine"), clubs), listPanel(t("tournaments.mine"), tournaments.element)];
}

function otherLists(me, unfinished) {
  const list = (query, size, isWanted) => {
    const paged = new PagedList("/games", query, size, (games) => rowList(games.filter(isWanted).map((game) => gameRow(game, me))));
    paged.refresh().catch(complain); // not waited for: ended games need the server's database, which may be away
    return paged.element;
  };
  const isOthers = (game) => !unfinished.some(({ id }) => id === game.id);
  return [
    me && listPanel(t("home.ended_games"), list({ mine: true }, unfinished.length + GAMES_SHOWN, isOver)),
    listPanel(t("home.open_games"), ["waiting", "playing"].map((status) => list({ status }, GAMES_SHOWN, isOthers))),
  ];
}

export async function show(main, me) {
  const [rulesets, bots, unfinished] = await Promise.all([get("/rulesets"), get("/bots"), unfinishedGames(me)]);
  const mine = h("div", { class: "scrolling" });
  const draw = (games) => redraw(mine, games.map(({ id, version }) => [id, version]), () => rowList(games.map((game) => gameRow(game, me))));
  draw(unfinished);
  fill(
    main,
    h(
      "div",
      { class: "welcome" },
      h("div", { class: "hero" }, cow("waving"), h("div", {}, h("h1", {}, t("home.hello")), h("p", {}, t("home.about")))),
      h("div", { class: "column" }, listPanel(t("home.my_games"), mine), me && clubsAndTournaments(), newGameForm(rulesets.items, bots.items, me), me && keyReminder(me, t("key.only_here"))),
    ),
    h("div", { class: "game-lists" }, otherLists(me, unfinished)),
    h("footer", {}, h("a", { href: linkTo({ clubs: "" }) }, t("nav.clubs")), " · ", h("a", { href: linkToStart() }, t("home.api"))),
  );
  if (!me) return;
  let games = unfinished;
  for await (const _ of changes({ pauseMs: PAUSE_MS, topics: () => ["me"], matters: ({ data }) => "game_id" in data, games: () => games })) {
    games = await unfinishedGames(me);
    draw(games);
  }
}
