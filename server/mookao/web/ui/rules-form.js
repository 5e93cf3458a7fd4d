// The choice of a game and its house rules, built from what /v1/rulesets says.

import { cardFace } from "../art/cards.js";
import { decimal, phrase, t } from "../text/i18n.js";
import { cardName } from "../text/names.js";
import { button } from "./buttons.js";
import { fill, folded, h } from "./dom.js";
import { checkbox, field, numberInput, select } from "./fields.js";

const SAMPLES = {
  mookao: ["blue-1-heart", "yellow-2-star", "red-3-square:draw_two"],
  makao: ["AS", "JOKER", "KH"],
};

/**
 * `picker` offers the games, and `rulesPlace` has the chosen one's house rules, starting from `rulesOf(ruleset)`.
 * `summary` names those that aren't the usual ones. `onChoose(ruleset)` is also called for the `first`.
 */
export function gameChooser(rulesets, onChoose, first = rulesets[0], rulesOf = () => ({})) {
  const [rulesPlace, summary] = [h("div"), h("p", { class: "own-rules" })];
  let rules = null;
  const show = (ruleset, values) => {
    const reset = button("again", t("own_rules.reset"), () => show(ruleset, {}), { class: "plain" });
    const sumUp = () => {
      const unusual = rules.unusual();
      fill(summary, unusual.length > 0 && [h("span", {}, h("strong", {}, t("own_rules.title")), " ", unusual.join(" · ")), reset]);
    };
    rules = rulesForm(ruleset, values);
    rules.element.addEventListener("change", sumUp);
    fill(rulesPlace, rules.element);
    sumUp();
  };
  const choose = (ruleset) => {
    show(ruleset, rulesOf(ruleset));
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
  return { picker, rulesPlace, summary, readRules: () => rules.read() };
}

export const optionName = (name, fallback = name) => phrase(`option.${name}`) ?? fallback;
const choiceName = (choice) => phrase(`choice.${choice}`) ?? choice;

export function valueName(value) {
  if (value === null) return t("automatic");
  if (typeof value === "number") return decimal(value);
  if (typeof value === "string") return choiceName(value);
  return t(value ? "yes" : "no");
}

/** This control sets each card's effect. There is a list for every card, so they are drawn only when asked for. */
function cardMap(option, usualCards, text, chosen) {
  const withChosen = ([plain]) => (chosen[plain] ? `${plain}:${chosen[plain]}` : plain);
  const cards = chosen ? usualCards.map((card) => withChosen(card.split(":"))) : usualCards;
  const choices = [["", t("effect.none")], ...option.choices.map((effect) => [effect, t(`effect.${effect}`)])];
  const grid = h("div", { class: "card-map" });
  const row = (card) => {
    const [plain, effect = ""] = card.split(":");
    const face = h("span", {}, cardFace(card));
    const list = select({ "aria-label": cardName(plain), "data-for": plain, "data-was": effect }, choices, effect);
    list.addEventListener("change", () => fill(face, cardFace(list.value ? `${plain}:${list.value}` : plain)));
    return h("div", {}, face, list);
  };
  const element = folded(text, grid);
  element.addEventListener("toggle", () => fill(grid, cards.map(row)), { once: true });
  const read = () => {
    const lists = [...grid.querySelectorAll("select")];
    if (lists.every((list) => list.value === list.dataset.was)) return chosen;
    return Object.fromEntries(lists.filter((list) => list.value).map((list) => [list.dataset.for, list.value]));
  };
  return { element, read };
}

/** Returns `{element, read, write}` for one option, or null for a type that this page doesn't know. */
function control(option, ruleset, chosen) {
  const text = optionName(option.name, option.description);
  const name = `rules.${option.name}`;
  const around = (input, read) => ({ element: field(text, input), read, write: (value) => (input.value = value ?? "") });
  switch (option.type) {
    case "boolean": {
      const element = checkbox(text, { name, checked: chosen });
      const box = element.firstChild;
      return { element, read: () => box.checked, write: (value) => (box.checked = value) };
    }
    case "integer": {
      const input = numberInput(name, option.default, option.minimum, option.maximum);
      input.value = chosen ?? "";
      return around(input, () => (input.value === "" ? null : input.valueAsNumber));
    }
    case "choice": {
      const list = select({ name }, option.choices.map((choice) => [choice, choiceName(choice)]), chosen);
      return around(list, () => list.value);
    }
    case "card_map":
      return cardMap(option, ruleset.cards, text, chosen);
    default:
      return null;
  }
}

let examplesMade = 0; // a page may have two forms

/** Puts a line under a control that shows the rule at work. Each of a list's choices has its own. */
function withExample({ option, element, read }) {
  const example = h("small", { id: `example-${++examplesMade}` });
  const update = () => fill(example, phrase(`example.${option.name}${option.type === "choice" ? `.${read()}` : ""}`));
  element.querySelector("input, select, summary").setAttribute("aria-describedby", example.id);
  update();
  return { row: h("div", { class: `house-rule ${option.type}` }, element, example), update };
}

/** Returns `{element, read, unusual}`, where `read()` gives the `rules` of a new game or tournament. */
function rulesForm(ruleset, values) {
  const controls = ruleset.options
    .map((option) => ({ option, ...control(option, ruleset, values[option.name] ?? option.default) }))
    .filter(({ element }) => element)
    .map((made) => ({ ...made, ...withExample(made) }));
  const preset = controls.find(({ option }) => option.name === "preset");
  const usual = (option) => ruleset.presets[preset?.read()]?.[option.name] ?? option.default;
  preset?.element.addEventListener("change", () => {
    const isOfPresets = ({ option }) => Object.values(ruleset.presets).some((changes) => option.name in changes);
    for (const { option, write } of controls.filter(isOfPresets)) write(usual(option));
  });
  const ofType = (type) => controls.filter(({ option }) => option.type === type).map(({ row }) => row);
  const inWords = ({ option, read }) => {
    const name = optionName(option.name, option.description);
    return read() === true || option.type === "card_map" ? name : `${name}: ${valueName(read())}`;
  };
  const updateExamples = () => controls.forEach(({ update }) => update());
  return {
    element: h("div", { class: "house-rules", onchange: updateExamples }, ["choice", "boolean", "integer", "card_map"].map(ofType)),
    read: () => Object.fromEntries(controls.map(({ option, read }) => [option.name, read()])),
    unusual: () => controls.filter(({ option, read }) => read() !== null && read() !== usual(option)).map(inWords),
  };
}

export const standInField = (standIn) => checkbox(t("stand_in.rule"), { name: "stand_in", checked: Boolean(standIn) });

/** Returns the house bot that stands in, or "" for none. */
export const standInOf = (fields, before) => (fields.stand_in.checked ? (before ?? "greedy") : "");

/** In standings a house bot goes by its own name, so whoever enters one is shown that too. */
export const houseBotName = (name) => `${name} (${choiceName(name)})`;

/** `bots` is what /v1/bots lists. */
export const botChoice = (bots, chosen, attributes, nameOf = choiceName) =>
  select({ name: "bot", ...attributes }, bots.map(({ name }) => [name, nameOf(name)]), chosen ?? "greedy");
