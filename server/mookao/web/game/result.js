// After the end: who won, and what to do next.

import { changes } from "../client/changes.js";
import { get, getOrNull, post, sleep } from "../client/http.js";
import { goTo, linkTo } from "../client/links.js";
import { isEmbedded } from "../client/place.js";
import { fragment } from "../client/session.js";
import { listOf, phrase, t } from "../text/i18n.js";
import { placesOf, seatNames } from "../text/names.js";
import { nextGame } from "../tournament/next-game.js";
import { button, linkButton } from "../ui/buttons.js";
import { buttonRow, fill, h, redraw } from "../ui/dom.js";
import { complain } from "../ui/notices.js";
import { seatForm } from "../ui/seat-form.js";
import { wayBack } from "./about.js";
import { declineButton } from "./challenge.js";
import { keepRulesOf } from "./own-rules.js";
import { isMatchmade, queueAgain } from "./queue.js";
import { ratingNote } from "./rating.js";
import { avatar, medal } from "./seats.js";

const TIME_TO_CHEER_MS = 4000;
const REMATCH_PAUSE_MS = 2000;
const MOST_LOOKS_FOR_A_REMATCH = 5;
const MOST_WINNERS_NAMED = 5;

export function tie(names) {
  const unnamed = names.length > MOST_WINNERS_NAMED + 1 ? names.length - MOST_WINNERS_NAMED : 0;
  const named = unnamed ? [...names.slice(0, MOST_WINNERS_NAMED), t("result.others", { count: unnamed })] : names;
  return t("result.tie", { names: listOf(named) });
}

export function headline(game, mine = null) {
  const { seats, result, declined_by } = game;
  if (game.void) return t("void.headline");
  if (!result) return t(declined_by ? "result.declined" : "result.aborted");
  const winners = seats.filter(({ seat }) => placesOf(result)[seat] === 1 && !result.put_last?.[seat]);
  if (!winners.length) return t("result.nobody");
  if (winners.length > 1) return tie(winners.map(({ seat }) => seatNames(game)[seat]));
  const [{ seat }] = winners;
  return seat === mine ? t("result.mine") : t("result.other", { name: seatNames(game)[seat] });
}

export const whyVoid = ({ void: { reason, replay } }) => [t("void.because"), " ", h("bdi", {}, reason), h("br"), t(replay ? "void.replayed" : "void.counts_not")];

function places(game) {
  const [{ seats, result }, names] = [game, seatNames(game)];
  const row = (seat) => {
    const wayOut = result.put_last?.[seat.seat] ? t("stand_in.put_last") : phrase(`exit.${result.exits[seat.seat]}`);
    return h("li", {}, medal(placesOf(result)[seat.seat]), avatar(seat), h("bdi", {}, names[seat.seat]), wayOut && h("small", {}, wayOut));
  };
  const byPlace = (one, other) => placesOf(result)[one.seat] - placesOf(result)[other.seat];
  return h("ol", { class: "places" }, [...seats].sort(byPlace).map(row));
}

/** Returns the rematch that stands now, past any that were called off. It is named a moment before it is made, and is then null. */
async function rematchOf(gameId) {
  const { next_game_id: id } = await get(`/games/${gameId}`);
  const next = id ? await getOrNull(`/games/${id}`, ({ status }) => status === 404) : undefined;
  return next?.status === "aborted" && !next.started_at && next.next_game_id ? rematchOf(id) : next;
}

/** Says so while somebody sits at the next table and waits. It may be called off, and asked for again. */
async function watchForRematch(game, me, note) {
  let [waiting, misses] = [[], 0];
  const news = changes({
    pauseMs: REMATCH_PAUSE_MS,
    topics: () => ["me"],
    matters: ({ event }) => event === "rematch.offered",
    games: () => waiting,
    rereadIn: () => (misses > 0 && misses < MOST_LOOKS_FOR_A_REMATCH ? REMATCH_PAUSE_MS : Infinity),
  });
  for await (const _ of news) {
    const next = await rematchOf(game.id);
    misses = next === null ? misses + 1 : 0;
    waiting = next?.status === "waiting" ? [next] : [];
    const isOffered = waiting.some(({ seats }) => seats.some((seat) => seat.player_id));
    // A game that was played has its own button for that.
    const way = () => !game.result && linkButton("play", t("result.to_rematch"), linkTo({ game: next.id }), "primary");
    const offer = () => [t("result.rematch_offered"), " ", way(), " ", declineButton(next, me, { class: "plain" })];
    redraw(note, isOffered && next.id, () => isOffered && offer());
  }
}

/** Leads on to the entrant's next game. One who has just finished waits for it at the standings. */
async function offerNextGame(tournament, playerId, note, hasJustEnded) {
  const cheering = sleep(TIME_TO_CHEER_MS);
  const next = nextGame(tournament, playerId);
  const game = await (hasJustEnded ? Promise.race([next, cheering]) : next);
  if (game) fill(note, t("entrant.next_game"));
  await cheering;
  await goTo(game ? { game: game.id } : { tournament });
}

function nextSteps(game, hand, me, note, hasJustEnded) {
  const { tournament_id: tournament } = game;
  const isCalledOff = !game.table && !tournament && !isMatchmade(game);
  if (isCalledOff && game.seats.some((seat) => me && seat.kept_for === me.id)) watchForRematch(game, me, note).catch(complain);
  if (isEmbedded && (tournament || game.club_id || !hand || !game.result)) return null; // the site leads on
  if (tournament) {
    if (hand) offerNextGame(tournament, hand.player_id, note, hasJustEnded).catch(complain);
    return linkButton("cup", t("to_tournament"), linkTo({ tournament }), "primary");
  }
  const findAnother = async () => goTo({ game: await queueAgain(game) });
  const another = hand && isMatchmade(game) && !isEmbedded && button("podium", t("result.find_another"), findAnother);
  if (game.club_id && (game.ladder_id || !hand || !game.result)) return [wayBack(game, "primary"), another];
  const newGame = (look) => !isEmbedded && linkButton("play", t("result.new_game"), linkTo(), look);
  if (!hand || !game.result) return newGame("primary");
  if (game.seats.some((seat) => seat.player_id && seat.seat !== hand.seat)) watchForRematch(game, me, note).catch(complain);
  const rematch = seatForm(game.ruleset, t(game.rated ? "result.unrated_rematch" : "result.rematch"), async (_, moo_ms) => {
    const next = await post(`/games/${game.id}/rematch`, { moo_ms });
    await goTo({ game: next.game_id }, { code: fragment.get("code") });
  });
  const wayOn = game.club_id ? wayBack(game) : newGame();
  if (wayOn && !game.rated && !game.club_id && !game.fixed_deal) wayOn.addEventListener("click", () => keepRulesOf(game));
  return [rematch, another, wayOn];
}

/** Draws how a game ended. A game can be voided after its end, so this may be drawn again. */
export function drawVerdict(element, game, hand) {
  const why = game.void ? whyVoid(game) : phrase(`ending.${game.result?.reason}`);
  redraw(element, game.void ?? null, () => [
    h("h2", { tabindex: -1 }, headline(game, hand?.seat)),
    why && h("p", {}, why),
    game.result && !game.void && [places(game), ratingNote(game, hand)],
  ]);
  return element;
}

export function resultPanel(game, hand, me, hasJustEnded = false) {
  const note = h("p", { class: "lead", role: "status" });
  return h(
    "section",
    { class: "panel result" },
    drawVerdict(h("div", { class: "verdict" }), game, hand),
    note,
    buttonRow(
      nextSteps(game, hand, me, note, hasJustEnded),
      game.table && !isEmbedded && linkButton("again", t("replay.open"), linkTo({ game: game.id, replay: "" })),
    ),
  );
}
