// A club admin's part: the form that makes a pool or a season, and the buttons that change one.

import { patch, post, remove } from "../client/http.js";
import { NO_HURRY_SECONDS } from "../game/clock.js";
import { t } from "../text/i18n.js";
import { button, form, submitButton } from "../ui/buttons.js";
import { areYouSure, askInForm } from "../ui/dialog.js";
import { folded } from "../ui/dom.js";
import { changedDeadline, deadlineInput, field, nameInput, select, turnSecondsField } from "../ui/fields.js";
import { gameChooser, standInField, standInOf } from "../ui/rules-form.js";

const USUAL = { name: null, turn_seconds: 60, stand_in: null, starts_at: null, ends_at: null };

const nameField = (name) => field(t("pool.name"), nameInput(name, { name: "title", placeholder: t("pool.name_example") }));

const settingFields = (pool) => [
  nameField(pool.name),
  field(t("pool.starts_at"), deadlineInput("starts_at", pool.starts_at), t("pool.starts_hint")),
  field(t("pool.ends_at"), deadlineInput("ends_at", pool.ends_at), t("pool.ends_hint")),
  turnSecondsField(pool.turn_seconds, NO_HURRY_SECONDS),
  standInField(pool.stand_in),
];

const settingsOf = (fields) => ({
  name: fields.title.value.trim(),
  turn_seconds: fields.turn_seconds.valueAsNumber,
  starts_at: changedDeadline(fields.starts_at),
  ends_at: changedDeadline(fields.ends_at),
});

/** `onMade(pool)` shows it. */
export function newPoolForm(rulesets, club_id, onMade) {
  const { picker, rulesPlace, readRules } = gameChooser(rulesets, () => {});
  const create = async (element) => {
    const fields = element.elements;
    const game = { ruleset: fields.ruleset.value, rules: readRules(), players: fields.players.value, stand_in: standInOf(fields) || null };
    const pool = await post("/pools", { ...settingsOf(fields), ...game, club_id });
    fields.title.value = "";
    element.closest("details").open = false;
    await onMade(pool);
  };
  const players = field(t("pool.players"), select({ name: "players" }, ["anyone", "humans", "bots"].map((kind) => [kind, t(`pool.for_${kind}`)])));
  return form({ class: "seat-form" }, create, settingFields(USUAL), players, picker, folded(t("house_rules"), rulesPlace), submitButton("podium", t("tournaments.create"), "primary big"));
}

/** `onChanged(pool)` shows that pool, or with none any. */
export function adminButtons(pool, onChanged) {
  const path = `/pools/${pool.id}`;
  const isSure = (what) => areYouSure(t(`pool.${what}_sure`, pool), t(`pool.${what}`), t(`pool.${what}_about`));
  const asking = (title, fields, work) => async () => {
    const changed = await askInForm(title, fields(), t("save"), work);
    if (changed) await onChanged(changed);
  };
  const edit = asking(t("ladder.edit"), () => settingFields(pool), (fields) => patch(path, { ...settingsOf(fields), stand_in: standInOf(fields, pool.stand_in) }));
  const { club_id, ruleset, rules, table_size, players, stand_in } = pool;
  const again = asking(t("same_again"), () => settingFields({ ...pool, starts_at: null, ends_at: null }), (fields) =>
    post("/pools", { ...settingsOf(fields), club_id, ruleset, rules, table_size, players, stand_in: standInOf(fields, stand_in) || null }));
  const isEnded = pool.status === "ended";
  return [
    isEnded ? button("again", t("same_again"), again) : button("pencil", t("ladder.edit"), edit),
    pool.status === "open" && button("flag", t("pool.end"), async () => (await isSure("end")) && onChanged(await patch(path, { ends_at: "now" }))),
    button("cross", t("pool.delete"), async () => (await isSure("delete")) && remove(path).then(() => onChanged(null))),
  ];
}
