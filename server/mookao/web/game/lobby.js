// Before the start: who sits where, the invitation, and a seat for the visitor.

import { cow } from "../art/cow.js";
import { qrCode } from "../art/qr.js";
import { post, remove } from "../client/http.js";
import { goTo, linkToShare } from "../client/links.js";
import { signIn } from "../client/player.js";
import { fragment } from "../client/session.js";
import { t } from "../text/i18n.js";
import { gameTitle, isOpen, seatNames } from "../text/names.js";
import { button } from "../ui/buttons.js";
import { h, redraw } from "../ui/dom.js";
import { field, linkToCopy, loopbackWarning, playerNameField } from "../ui/fields.js";
import { seatForm } from "../ui/seat-form.js";
import { houseRules } from "./about.js";
import { avatar, botTag } from "./seats.js";

function joinForm(game, me) {
  const needsTyping = game.needs_join_code && !fragment.has("code");
  const code = needsTyping && field(t("join_code"), h("input", { name: "code", required: true, autocomplete: "off" }));
  const join = async ({ elements }, moo_ms) => {
    await signIn(elements.name.value.trim());
    const join_code = game.needs_join_code ? (fragment.get("code") ?? elements.code.value) : undefined;
    await post(`/games/${game.id}/seats`, { moo_ms, join_code });
    location.reload(); // as a player, this time
  };
  return seatForm(game.ruleset, t("lobby.join"), join, playerNameField(me), code);
}

function invitation(game) {
  const link = linkToShare({ game: game.id }, { code: fragment.get("code") });
  return [h("p", {}, t("lobby.send_link")), linkToCopy(t("lobby.link"), link), loopbackWarning() || qrCode(link)];
}

function hostButtons(game, hand, me) {
  const path = `/games/${game.id}`;
  const leaving = (what) => () => remove(what).then(() => goTo());
  if (game.creator_id !== me.id) return hand && button("back", t("lobby.leave"), leaving(`${path}/seats/${hand.seat}`));
  return [
    button("plus", t("lobby.add_bot"), () => post(`${path}/seats`, { bot: "greedy" })),
    button("cross", t("lobby.cancel"), leaving(path)),
  ];
}

export class Lobby {
  constructor(game, hand, me) {
    this.seats = h("ol", { class: "lobby-seats", "aria-label": t("seats") });
    this.count = h("p", { class: "lead", role: "status" });
    const isByInvitation = !game.rated && !game.tournament_id;
    this.element = h(
      "section",
      { class: "panel lobby" },
      cow("waving"),
      h("h1", {}, gameTitle(game.ruleset)),
      this.count,
      this.seats,
      isByInvitation && (hand ? invitation(game) : joinForm(game, me)),
      me && h("div", { class: "buttons" }, hostButtons(game, hand, me)),
      houseRules(game),
    );
  }

  update({ game: { seats } }) {
    const names = seatNames(seats);
    const tile = (seat) => h("li", {}, avatar(seat), h("span", { class: "seat-name" }, botTag(seat), h("bdi", {}, names[seat.seat])));
    redraw(this.seats, seats, () => seats.map(tile));
    redraw(this.count, seats, () => t("lobby.waiting", { count: seats.filter(isOpen).length }));
  }
}
