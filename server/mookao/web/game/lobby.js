// Before the start: who sits where, the invitation, and a seat for the visitor.

import { qrCode } from "../art/qr.js";
import { post, remove } from "../client/http.js";
import { goTo, linkTo, linkToShare, replaceWith } from "../client/links.js";
import { isEmbedded } from "../client/place.js";
import { signIn } from "../client/player.js";
import { fragment, reload } from "../client/session.js";
import { guideToGame } from "../learn/guide.js";
import { playerNameField } from "../player/name.js";
import { t } from "../text/i18n.js";
import { gameTitle, isOpen, seatNames } from "../text/names.js";
import { button } from "../ui/buttons.js";
import { areYouSure } from "../ui/dialog.js";
import { buttonRow, h, redraw, stack } from "../ui/dom.js";
import { field, linkToCopy, loopbackWarning } from "../ui/fields.js";
import { cowPanel } from "../ui/pages.js";
import { seatForm } from "../ui/seat-form.js";
import { houseRules } from "./about.js";
import { declineButton, isChallenged, isKeptFor } from "./challenge.js";
import { NO_HURRY_SECONDS } from "./clock.js";
import { isMatchmade, leaveQueue } from "./queue.js";
import { ratedTag } from "./rating.js";
import { avatar, botTag } from "./seats.js";

const isFree = (seat) => isOpen(seat) && !seat.kept_for;

function joinForm(game, me, isKept) {
  const needsCode = game.needs_join_code && !isKept;
  const needsName = !game.club_id && !isEmbedded; // a club or a site has named its players
  const code = needsCode && !fragment.has("code") && field(t("join_code"), h("input", { name: "code", required: true, autocomplete: "off" }));
  const join = async ({ elements }, moo_ms) => {
    await signIn(elements);
    const join_code = needsCode ? (fragment.get("code") ?? elements.code.value) : undefined;
    await post(`/games/${game.id}/seats`, { moo_ms, join_code });
    // The page loads again as a player's, and with the code to pass on.
    history.replaceState(null, "", linkTo({ game: game.id }, { code: join_code }));
    reload();
  };
  return seatForm(game.ruleset, t("lobby.join"), join, needsName && playerNameField(me), code);
}

function invitation(game) {
  const code = game.join_code ?? fragment.get("code");
  const link = linkToShare({ game: game.id }, { code });
  const about = t(!game.seats.some(isFree) ? "lobby.send_link_to_awaited" : game.needs_join_code && !code ? "lobby.send_link_and_code" : "lobby.send_link");
  return [h("p", {}, about), linkToCopy(t("lobby.link"), link), loopbackWarning() || qrCode(link)];
}

/** A clock can't be changed, so a table that is left with nobody to keep waiting is made again without one. */
async function seatBot({ id, ruleset, rules, seats, pace_ms, listed, metadata }, me) {
  const bot = metadata.bot ?? seats.find((seat) => seat.bot)?.bot ?? "greedy";
  const others = seats.filter((seat) => !seat.bot && seat.player_id !== me.id);
  if (metadata.clock !== "automatic" || others.length > 1) return post(`/games/${id}/seats`, { bot });
  const alone = seats.map((seat) => (seat.player_id ? "me" : `bot:${seat.bot ?? bot}`));
  // If a friend has sat down meanwhile, this is refused.
  await remove(`/games/${id}`);
  const game = await post("/games", { ruleset, rules, seats: alone, pace_ms, listed, turn_seconds: NO_HURRY_SECONDS, moo_ms: 1 });
  return replaceWith({ game: game.id });
}

function offer(game, hand, me) {
  if (game.tournament_id || (isEmbedded && (hand || !me))) return null;
  if (isMatchmade(game)) return hand && h("p", {}, t("queue.stay"));
  if (hand) return game.seats.some(isOpen) && invitation(game);
  if (game.club_id && !me) return h("p", {}, t("club.members_only"));
  const isKept = isChallenged(game, me);
  return isKept || game.seats.some(isFree) ? joinForm(game, me, isKept) : h("p", {}, t("lobby.all_kept"));
}

/** `now()` gives the Game as it is at a click. */
function tableButtons(now, hand, me) {
  const game = now();
  const path = `/games/${game.id}`;
  const leaving = (what) => () => remove(what).then(() => goTo());
  if (!hand && isChallenged(game, me) && game.creator_id !== me.id) return declineButton(game, me);
  if (isEmbedded) return hand && !game.tournament_id && button("back", t("lobby.leave"), () => remove(`${path}/seats/${hand.seat}`));
  if (isMatchmade(game)) return hand && button("back", t("lobby.leave"), () => leaveQueue(game));
  if (game.creator_id !== me.id) return hand && button("back", t("lobby.leave"), leaving(`${path}/seats/${hand.seat}`));
  const awaited = () => now().seats.filter((seat) => isOpen(seat) && seat.kept_for && !isKeptFor(seat, me));
  const release = async () => {
    if (!(await areYouSure(t("lobby.release_sure"), t("lobby.release"), t("lobby.release_about")))) return;
    for (const { seat } of awaited()) await remove(`${path}/seats/${seat}`);
  };
  return [
    awaited().length > 0 && button("people", t("lobby.release"), release),
    game.seats.some(isFree) && button("plus", t("lobby.add_bot"), () => seatBot(now(), me)),
    button("cross", t("lobby.cancel"), async () => (await areYouSure(t("lobby.cancel_sure"), t("lobby.cancel"), t("lobby.cancel_about"))) && leaving(path)()),
  ];
}

export class Lobby {
  constructor(game, _, me) {
    this.me = me;
    this.seats = h("ol", { class: "lobby-seats", "aria-label": t("seats") });
    this.count = h("p", { class: "lead", role: "status" });
    [this.offer, this.buttons] = [stack(), buttonRow()];
    this.element = cowPanel(
      "lobby",
      "waving",
      gameTitle(game.ruleset),
      buttonRow(ratedTag(game), guideToGame(game, { class: "plain" })),
      this.count,
      this.seats,
      this.offer,
      this.buttons,
      houseRules(game),
    );
  }

  update({ game, hand }) {
    const { me } = Object.assign(this, { game });
    const { seats } = game;
    const names = seatNames(game);
    const nameOf = (seat) => (isKeptFor(seat, me) ? t("seat.kept_for_you") : names[seat.seat]);
    const tile = (seat) => h("li", {}, avatar(seat), h("span", { class: "seat-name" }, botTag(seat), h("bdi", {}, nameOf(seat))));
    redraw(this.seats, seats, () => seats.map(tile));
    redraw(this.count, seats, () => t("lobby.waiting", { count: seats.filter(isOpen).length }));
    const prospects = [hand?.seat, seats.some(isFree), seats.every((seat) => isFree(seat) || !isOpen(seat)), isChallenged(game, me)];
    redraw(this.offer, prospects, () => offer(game, hand, me));
    redraw(this.buttons, prospects, () => me && tableButtons(() => this.game, hand, me));
  }
}
