// The choice of a game and its house rules, built from what /v1/rulesets says.

import { cardFace } from "../art/cards.js";
import { phrase, t } from "../text/i18n.js";
import { cardName } from "../text/names.js";
import { fill, folded, h } from "./dom.js";
import { checkbox, field, numberInput, select } from "./fields.js";

const SAMPLES = {
  mookao: ["blue-1-heart", "yellow-2-star", "red-3-square:draw_two"],
  makao: ["AS", "JOKER", "KH"],
};

/** `picker` offers the games, and `rulesPlace` has the chosen one's house rules. `onChoose(ruleset)` is also called for the `first`. */
export function gameChooser(rulesets, onChoose, first = rulesets[0]) {
  const rulesPlace = h("div");
  let rules = null;
  const choose = (ruleset) => {
    rules = rulesForm(ruleset);
    fill(rulesPlace, rules.element);
    onChoose(ruleset);
  };
  const choice = (ruleset) =>
    h(
      "label",
      { class: "game-choice" },
      h("input", { type: "radio", name: "ruleset", value: ruleset.name, checked: ruleset === first, onchange: () => choose(ruleset) }),
      h("span", { class: "fan", "aria-hidden": "true" }, (SAMPLES[ruleset.name] ?? ruleset.cards.slice(0, 3)).map(cardFace)),
      h("strong", {}, ruleset.title),
      h("small", {}, phrase(`ruleset.${ruleset.name}.about`)),
    );
  const picker = h("fieldset", { class: "game-picker" }, h("legend", { class: "spoken" }, t("which_game")), rulesets.map(choice));
  choose(first);
  return { picker, rulesPlace, readRules: () => rules.read() };
}

export const optionName = (name, fallback = name) => phrase(`option.${name}`) ?? fallback;
export const choiceName = (choice) => phrase(`choice.${choice}`) ?? choice;

/** This control sets each card's effect. There is a list for every card, so they are drawn only when asked for. */
function cardMap(option, cards, text) {
  const choices = [["", t("effect.none")], ...option.choices.map((effect) => [effect, t(`effect.${effect}`)])];
  const grid = h("div", { class: "card-map" });
  const row = (card) => {
    const [plain, effect = ""] = card.split(":");
    const face = h("span", {}, cardFace(card));
    const list = select({ "aria-label": cardName(plain), "data-for": plain, "data-was": effect }, choices, effect);
    list.addEventListener("change", () => fill(face, cardFace(list.value ? `${plain}:${list.value}` : plain)));
    return h("div", {}, face, list);
  };
  const element = folded(text, grid, { class: "wide" });
  element.addEventListener("toggle", () => fill(grid, cards.map(row)), { once: true });
  const read = () => {
    const lists = [...grid.querySelectorAll("select")];
    if (lists.every((list) => list.value === list.dataset.was)) return null;
    return Object.fromEntries(lists.filter((list) => list.value).map((list) => [list.dataset.for, list.value]));
  };
  return { element, read };
}

/** Returns `{element, read, write}` for one option, or null for a type that this page doesn't know. */
function control(option, ruleset) {
  const text = optionName(option.name, option.description);
  const name = `rules.${option.name}`;
  const around = (input, read) => ({ element: field(text, input), read, write: (value) => (input.value = value ?? "") });
  switch (option.type) {
    case "boolean": {
      const element = checkbox(text, { name, checked: option.default });
      const box = element.firstChild;
      return { element, read: () => box.checked, write: (value) => (box.checked = value) };
    }
    case "integer": {
      const input = numberInput(name, option.default, option.minimum, option.maximum);
      return around(input, () => (input.value === "" ? null : input.valueAsNumber));
    }
    case "choice": {
      const list = select({ name }, option.choices.map((choice) => [choice, choiceName(choice)]), option.default);
      return around(list, () => list.value);
    }
    case "card_map":
      return cardMap(option, ruleset.cards, text);
    default:
      return null;
  }
}

/** Returns `{element, read}`, where `read()` gives the `rules` of a new game or tournament. */
function rulesForm(ruleset) {
  const controls = ruleset.options
    .map((option) => ({ option, ...control(option, ruleset) }))
    .filter(({ element }) => element);
  const preset = controls.find(({ option }) => option.name === "preset");
  preset?.element.addEventListener("change", () => {
    const values = ruleset.presets[preset.read()];
    const isOfPresets = ({ option }) => Object.values(ruleset.presets).some((changes) => option.name in changes);
    for (const { option, write } of controls.filter(isOfPresets)) write(values[option.name] ?? option.default);
  });
  const ofType = (...types) => controls.filter(({ option }) => types.includes(option.type)).map(({ element }) => element);
  return {
    element: h("div", { class: "fields" }, ofType("choice", "integer"), ofType("boolean"), ofType("card_map")),
    read: () => Object.fromEntries(controls.map(({ option, read }) => [option.name, read()])),
  };
}

/** `bots` is what /v1/bots lists. */
export const botChoice = (bots, chosen, attributes) =>
  select({ name: "bot", ...attributes }, bots.map(({ name }) => [name, choiceName(name)]), chosen ?? "greedy");
