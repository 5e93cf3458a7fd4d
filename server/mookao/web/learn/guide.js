// How to play: the server's guide, with its cards drawn.

import { cardFace } from "../art/cards.js";
import { get } from "../client/http.js";
import { language, t } from "../text/i18n.js";
import { button } from "../ui/buttons.js";
import { ask } from "../ui/dialog.js";
import { h } from "../ui/dom.js";

/** Draws a line's bold words and cards. Pictures need no commas between them. */
function inline(text) {
  const parts = text.replaceAll("`, `", "``").split(/(`.*?`|\*\*.*?\*\*)/);
  return parts.map((part) => {
    if (part.startsWith("`")) return cardFace(part.slice(1, -1));
    return part.startsWith("**") ? h("strong", {}, part.slice(2, -2)) : part;
  });
}

/** The guide has only headings, paragraphs, lists, and quotes about notation, which pictures make needless. */
function block(text) {
  if (text.startsWith("## ")) return h("h3", {}, text.slice(3));
  if (text.startsWith("- ")) return h("ul", {}, text.slice(2).split("\n- ").map((item) => h("li", {}, item.split("\n").map((line) => h("p", {}, inline(line))))));
  return !text.startsWith(">") && h("p", {}, inline(text));
}

/** `which` has a `game_id`, or else `rules`. */
async function showGuide(ruleset, { game_id, rules }) {
  const { markdown } = await get(`/rulesets/${ruleset}/guide`, { lang: language, game_id, rules: rules && JSON.stringify(rules) });
  const [title, ...blocks] = markdown.trim().split("\n\n");
  await ask(title.slice(2), () => h("div", { class: "guide", role: "region", tabindex: 0, "aria-label": t("how_to_play") }, blocks.map(block)));
}

/** `choose()` gives the ruleset and which rules, as they are at the click. */
export const guideButton = (choose, attributes) => button("help", t("how_to_play"), () => showGuide(...choose()), attributes);

export const guideToGame = (game, attributes) => guideButton(() => [game.ruleset, { game_id: game.id }], attributes);
