// /: start a game, go back to one, or watch one.

import { cow } from "../art/cow.js";
import { icon } from "../art/icons.js";
import { get } from "../client/http.js";
import { linkTo } from "../client/links.js";
import { newGameForm } from "../game/new-game.js";
import { avatar } from "../game/seats.js";
import { t } from "../text/i18n.js";
import { gameTitle, isOpen, seatNames } from "../text/names.js";
import { fill, h } from "../ui/dom.js";

const GAMES_SHOWN = 6;
const FACES_SHOWN = 4;

function gameRow(game) {
  const names = seatNames(game.seats).filter((_, seat) => !isOpen(game.seats[seat]));
  return h(
    "li",
    {},
    h(
      "a",
      { class: "row-link", href: linkTo({ game: game.id }) },
      h("span", { class: "faces" }, game.seats.slice(0, FACES_SHOWN).map(avatar)),
      h("span", { class: "row-words" }, h("strong", {}, gameTitle(game.ruleset)), h("small", {}, names.join(", "))),
      h("span", { class: `tag ${game.status}` }, t(`status.${game.status}`)),
      icon("next"),
    ),
  );
}

const gameList = (title, games) =>
  games.length > 0 && h("section", { class: "panel" }, h("h2", {}, title), h("ul", { class: "rows" }, games.map(gameRow)));

const games = async (filter) => (await get("/games", { ...filter, limit: GAMES_SHOWN })).items;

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
    h("footer", {}, h("a", { href: "/docs" }, t("home.api"))),
  );
  const [mine, waiting, playing] = await Promise.all([
    me ? games({ mine: true }) : [],
    games({ status: "waiting" }),
    games({ status: "playing" }),
  ]);
  const others = [...waiting, ...playing].filter((game) => !mine.some(({ id }) => id === game.id));
  fill(lists, gameList(t("home.my_games"), mine), gameList(t("home.open_games"), others));
}
