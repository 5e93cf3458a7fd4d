// /: start a game, go back to one, or watch one.

import { cow } from "../art/cow.js";
import { get, sleep } from "../client/http.js";
import { newGameForm } from "../game/new-game.js";
import { gameRow } from "../game/row.js";
import { t } from "../text/i18n.js";
import { fill, h } from "../ui/dom.js";
import { listPanel } from "../ui/lists.js";

const GAMES_SHOWN = 6;
const PATIENCE_MS = 1500;

const games = async (filter) => (await get("/games", { ...filter, limit: GAMES_SHOWN })).items;
const liveGames = async (filter) => (await Promise.all(["waiting", "playing"].map((status) => games({ ...filter, status })))).flat();

export async function show(main, me) {
  const [rulesets, bots] = await Promise.all([get("/rulesets"), get("/bots")]);
  const lists = h("div", { class: "game-lists" });
  fill(
    main,
    h(
      "div",
      { class: "welcome" },
      h("div", { class: "hero" }, cow("waving"), h("div", {}, h("h1", {}, t("home.hello")), h("p", {}, t("home.about")))),
      newGameForm(rulesets.items, bots.items, me),
    ),
    lists,
    h("footer", {}, h("a", { href: "docs" }, t("home.api"))),
  );
  const allMine = me ? games({ mine: true }) : [];
  const [listed, cameSoon] = await Promise.all([liveGames({}), Promise.race([allMine, sleep(PATIENCE_MS)])]);
  const draw = (mine) => {
    const others = listed.filter((game) => !mine.some(({ id }) => id === game.id));
    fill(lists, listPanel(t("home.my_games"), mine.map(gameRow)), listPanel(t("home.open_games"), others.map(gameRow)));
  };
  // Ended games need the server's database. While that is away, the way back to a live one must still show.
  if (!cameSoon) draw(await liveGames({ mine: true }));
  draw(await allMine);
}
