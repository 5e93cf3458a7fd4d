// An admin's part: the form that creates a ladder, and the buttons that change it.

import { patch, post, remove } from "../client/http.js";
import { goTo } from "../client/links.js";
import { t } from "../text/i18n.js";
import { button, form, submitButton } from "../ui/buttons.js";
import { areYouSure, askInForm } from "../ui/dialog.js";
import { folded, h } from "../ui/dom.js";
import { changedDeadline, checkbox, deadlineInput, field, nameInput, numberInput, turnSecondsField } from "../ui/fields.js";
import { gameChooser, houseBotName } from "../ui/rules-form.js";

const LIMITS = { games_per_version: 1000, versions_per_day: 10, parallel_tables: 100 };

const nameField = (name) => field(t("ladder.name"), nameInput(name, { name: "title", placeholder: t("ladder.name_example") }));

const gameSecondsField = () =>
  field(t("ladder.game_seconds"), h("input", { type: "number", name: "game_seconds", min: 0.1, max: 86400, step: "any", placeholder: t("ladder.no_limit") }));

const limitFields = (ladder) => [
  Object.keys(LIMITS).map((name) => field(t(`ladder.${name}`), numberInput(name, ladder[name], 1))),
  h("div", { class: "wide" }, field(t("ladder.ends_at"), deadlineInput("ends_at", ladder.ends_at), t("ladder.no_end_hint"))),
  h("div", { class: "wide" }, checkbox(t("ladder.hosted_only"), { name: "hosted_only", checked: ladder.hosted_only })),
];

const changes = (fields) => ({
  name: fields.title.value.trim(),
  ...Object.fromEntries(Object.keys(LIMITS).map((name) => [name, fields[name].valueAsNumber])),
  hosted_only: fields.hosted_only.checked,
  ends_at: changedDeadline(fields.ends_at),
});

export function newLadderForm(rulesets, houseBots, club_id) {
  // The first anchors the ratings, and greedy is the usual anchor.
  const botNames = houseBots.map(({ name }) => name).sort((one, other) => (other === "greedy") - (one === "greedy"));
  const tableSize = numberInput("table_size", 2, 2);
  const { picker, rulesPlace, readRules } = gameChooser(rulesets, ({ max_seats }) => (tableSize.max = max_seats));
  const create = async ({ elements: fields }) => {
    const game = { ruleset: fields.ruleset.value, table_size: fields.table_size.valueAsNumber, rules: readRules() };
    const house_bots = botNames.filter((name) => fields[`bot.${name}`].checked);
    const clock = { turn_seconds: fields.turn_seconds.valueAsNumber, game_seconds: fields.game_seconds.value ? fields.game_seconds.valueAsNumber : null };
    const ladder = await post("/ladders", { ...changes(fields), ...game, ...clock, club_id, house_bots });
    await goTo({ ladder: ladder.id });
  };
  return form(
    { class: "seat-form" },
    create,
    nameField(null),
    picker,
    h("div", { class: "fields" }, field(t("setting.table_size"), tableSize), turnSecondsField(10, 3600), gameSecondsField(), limitFields(LIMITS)),
    h("fieldset", {}, h("legend", {}, t("ladder.house_bots")), botNames.map((name) => checkbox(houseBotName(name), { name: `bot.${name}`, checked: name === "greedy" }))),
    folded(t("house_rules"), rulesPlace),
    submitButton("podium", t("tournaments.create"), "primary big"),
  );
}

export function adminButtons(ladder, refresh) {
  const path = `/ladders/${ladder.id}`;
  const set = (status) => patch(path, { status }).then(refresh);
  const isSure = (what) => areYouSure(t(`ladder.${what}_sure`, ladder), t(`ladder.${what}`), t(`ladder.${what}_about`));
  const fieldsOf = (one) => [nameField(one.name), h("div", { class: "fields" }, limitFields(one))];
  const edit = () => askInForm(t("ladder.edit"), fieldsOf(ladder), t("save"), (given) => patch(path, changes(given))).then(refresh);
  const copy = async () => {
    const { club_id, ruleset, rules, table_size, turn_seconds, game_seconds, house_bots } = ladder;
    const create = (given) => post("/ladders", { ...changes(given), club_id, ruleset, rules, table_size, turn_seconds, game_seconds, house_bots });
    const made = await askInForm(t("same_again"), [h("p", {}, t("ladder.copy_about")), fieldsOf({ ...ladder, ends_at: null })], t("tournaments.create"), create);
    if (made) await goTo({ ladder: made.id });
  };
  const resume = async () => (ladder.status !== "finished" || (await isSure("resume"))) && set("running");
  const destroy = async () => {
    if (!(await isSure("delete"))) return;
    await remove(path);
    await goTo({ club: ladder.club_id });
  };
  return [
    ladder.status === "running" ? button("pause", t("ladder.pause"), () => set("paused")) : button("play", t("ladder.resume"), resume),
    ladder.status !== "finished" && button("flag", t("ladder.finish"), async () => (await isSure("finish")) && set("finished")),
    ladder.status === "finished" && button("again", t("same_again"), copy),
    button("pencil", t("ladder.edit"), edit),
    button("cross", t("ladder.delete"), destroy),
  ];
}
