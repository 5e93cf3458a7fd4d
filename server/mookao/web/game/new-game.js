// The form that starts a game. A name is all that it needs.

import { robot } from "../art/animals.js";
import { cowFace } from "../art/cow.js";
import { icon } from "../art/icons.js";
import { post } from "../client/http.js";
import { goTo } from "../client/links.js";
import { signIn } from "../client/player.js";
import { recallOwn, rememberOwn } from "../client/session.js";
import { recall, remember } from "../client/storage.js";
import { startFirstGame } from "../learn/first-game.js";
import { guideButton } from "../learn/guide.js";
import { playerNameField } from "../player/name.js";
import { duration, t } from "../text/i18n.js";
import { button, form } from "../ui/buttons.js";
import { fill, folded, h, range } from "../ui/dom.js";
import { checkbox, field, numberInput, select, stepper } from "../ui/fields.js";
import { botChoice, gameChooser, standInField } from "../ui/rules-form.js";
import { seatButton } from "../ui/seat-form.js";
import { NO_HURRY_SECONDS, WITH_FRIENDS_SECONDS } from "./clock.js";
import { keepRules, ownRules } from "./own-rules.js";
import { joinQueue } from "./queue.js";

const PACES_MS = { slow: 2500, steady: 1300, quick: 500, instant: 0 };
const TURN_SECONDS = [10, 30, 60, 120, 300, 3600, 86400];

const USUAL = { bots: 2, friends: 0, bot: "greedy", pace_ms: PACES_MS.steady, turn_seconds: "", stand_in: false };

function settings(bots, last) {
  const paces = Object.entries(PACES_MS).map(([name, ms]) => [ms, t(`pace.${name}`)]);
  return h(
    "div",
    { class: "fields" },
    field(t("home.bot_kind"), botChoice(bots, last.bot)),
    field(t("home.pace"), select({ name: "pace_ms" }, paces, last.pace_ms)),
    field(t("turn_time"), select({ name: "turn_seconds" }, [["", t("automatic")], ...TURN_SECONDS.map((seconds) => [seconds, duration(seconds)])], last.turn_seconds)),
    field(t("join_code"), h("input", { name: "join_code", autocomplete: "off", placeholder: t("optional") })),
    h("small", { class: "wide" }, t("home.automatic_time")),
    standInField(last.stand_in),
    checkbox(t("home.listed"), { name: "listed" }),
  );
}

export function newGameForm(rulesets, houseBots, me) {
  const last = (me && recallOwn(me).table) ?? USUAL; // the same again is one click
  const [bots, friends] = [numberInput("bots", last.bots, 0), numberInput("friends", last.friends, 0)];
  const startPlace = h("div", { class: "start" });
  let ruleset = rulesets.find(({ name }) => name === recall("ruleset")) ?? rulesets[0];

  async function create(moo_ms) {
    const fields = element.elements;
    const code = fields.join_code.value.trim() || null;
    const player = (await signIn(fields)) ?? me;
    const seats = (count, seat) => range(count.valueAsNumber).map(() => seat);
    const rules = readRules();
    const game = await post("/games", {
      ruleset: ruleset.name,
      seats: ["me", ...seats(friends, "open"), ...seats(bots, `bot:${fields.bot.value}`)],
      rules,
      turn_seconds: Number(fields.turn_seconds.value) || (friends.valueAsNumber ? WITH_FRIENDS_SECONDS : NO_HURRY_SECONDS),
      // The lobby needs these if a bot takes a friend's seat.
      metadata: friends.valueAsNumber ? { bot: fields.bot.value, clock: fields.turn_seconds.value || "automatic" } : {},
      pace_ms: Number(fields.pace_ms.value),
      stand_in: fields.stand_in.checked ? fields.bot.value : undefined,
      listed: fields.listed.checked,
      join_code: code,
      moo_ms,
    });
    keepRules({ ruleset: game.ruleset, rules });
    const [pace_ms, turn_seconds] = [game.pace_ms, Number(fields.turn_seconds.value) || ""];
    rememberOwn(player, { table: { bots: bots.valueAsNumber, friends: friends.valueAsNumber, bot: fields.bot.value, pace_ms, turn_seconds, stand_in: fields.stand_in.checked } });
    await goTo({ game: game.id }, { code });
  }

  /** Wraps work that needs a player, and nothing else from the form. */
  const asPlayer = (work) => async () => {
    if (element.elements.name?.reportValidity() === false) return;
    await signIn(element.elements);
    await work();
  };
  const findOpponents = asPlayer(async () => goTo({ game: await joinQueue({ ruleset: ruleset.name, table_size: ruleset.min_seats }) }));
  const firstGame = button(cowFace(), t("first_game"), asPlayer(startFirstGame));

  /** Whichever count wasn't touched gives way, so that the table is never too small or too big. */
  function fitSeats(touched) {
    const other = touched === bots ? friends : bots;
    const [fewest, most] = [ruleset.min_seats - 1, ruleset.max_seats - 1];
    bots.max = friends.max = most;
    if (touched.value === "") return;
    touched.value = Math.min(most, touched.valueAsNumber);
    other.value = Math.max(0, fewest - touched.value, Math.min(other.valueAsNumber || 0, most - touched.value));
  }

  function onChoose(chosen) {
    ruleset = chosen;
    remember("ruleset", ruleset.name);
    fill(startPlace, seatButton(ruleset.name, t("home.play"), create));
    firstGame.hidden = ruleset.name !== "mookao";
    fitSeats(friends);
  }

  const { picker, rulesPlace, summary, readRules } = gameChooser(rulesets, onChoose, ruleset, ownRules);
  const element = form(
    { class: "panel new-game" },
    () => create(),
    playerNameField(me),
    picker,
    h("div", { class: "steppers" }, stepper(robot(), t("home.bots"), bots), stepper(icon("people"), t("home.friends"), friends)),
    startPlace,
    h("div", { class: "buttons learning" }, guideButton(() => [ruleset.name, { rules: readRules() }]), firstGame),
    folded(t("home.settings"), [rulesPlace, h("hr"), settings(houseBots, last)]),
    summary,
    button("podium", t("home.matchmaking"), findOpponents, { class: "plain" }),
  );
  for (const count of [bots, friends]) count.addEventListener("input", () => fitSeats(count));
  return element;
}
