// /?game=<id>: waiting for it, playing it or watching it.

import { followGame, isOver } from "../client/follow.js";
import { query } from "../client/links.js";
import { tellOfGame } from "../client/parent.js";
import { isEmbedded } from "../client/place.js";
import { about, resignButton } from "../game/about.js";
import { Board } from "../game/board.js";
import { Lobby } from "../game/lobby.js";
import { Log } from "../game/log.js";
import { Player } from "../game/player.js";
import { LostSeat, hasLostSeat, watchSeat } from "../game/queue.js";
import { resultPanel } from "../game/result.js";
import { TurnBar } from "../game/turn-bar.js";
import { t } from "../text/i18n.js";
import { gameTitle } from "../text/names.js";
import { switchToDueGame } from "../tournament/next-game.js";
import { fill, h } from "../ui/dom.js";
import { setTitle } from "../ui/header.js";
import { complain } from "../ui/notices.js";

class Table {
  isNew = true;

  constructor(game, hand) {
    const mine = hand?.seat ?? null;
    this.board = new Board(game, mine);
    this.log = new Log(game);
    this.turnBar = new TurnBar(game, mine);
    this.player = hand && new Player(this.board, this.turnBar);
    this.resign = hand && resignButton(game);
    this.dock = h("div", { class: "dock" }, this.turnBar.element, this.player?.element);
    if (hand && game.tournament_id && !isEmbedded) switchToDueGame(game, hand.player_id).catch(complain);
    if (!hand) this.turnBar.say(t("hint.watching"));
    this.element = h(
      "div",
      { class: "table" },
      h("div", { class: "stage" }, this.board.element, this.dock),
      h("aside", {}, this.log.element, about(game, this.resign)),
    );
  }

  update({ game, hand, events }) {
    this.board.update(game);
    this.board.caption(events);
    this.log.add(events);
    if (isOver(game)) {
      this.end(game, hand);
    } else {
      this.turnBar.update(game.table, hand?.seconds_left);
      this.player?.update(game, hand);
    }
    if (hand && (isOver(game) || !game.table.active[hand.seat])) this.resign.remove();
    if (!this.isNew) this.board.act(events);
    this.isNew = false;
  }

  end(game, hand) {
    if (this.result) return;
    document.querySelector("dialog")?.close();
    this.board.drawPile.toggleAttribute("disabled", Boolean(hand));
    this.board.drawPile.classList.remove("beckons");
    this.result = resultPanel(game, hand, !this.isNew);
    fill(this.dock, this.result);
    // The user may be typing in the site round the table.
    if (!isEmbedded || document.hasFocus()) this.result.firstChild.focus({ preventScroll: true });
  }
}

class NeverStarted {
  constructor(game, hand) {
    this.element = h("div", { class: "lobby" }, h("h1", { class: "spoken" }, gameTitle(game.ruleset)), resultPanel(game, hand));
  }

  update() {}
}

function viewFor(game, hand) {
  if (hasLostSeat(game, hand)) return LostSeat;
  if (game.table) return Table;
  return isOver(game) ? NeverStarted : Lobby;
}

export async function show(main, me) {
  let view = null;
  for await (const news of followGame(query.get("game"), me?.id)) {
    const { game, hand } = news;
    const View = viewFor(game, hand);
    if (!isEmbedded) watchSeat(game, hand);
    if (!(view instanceof View)) {
      view = new View(game, hand, me);
      fill(main, view.element);
    }
    view.update(news);
    main.dataset.version = game.version;
    tellOfGame(game, hand);
    if (View === LostSeat) setTitle(t("queue.lost"));
    else setTitle(hand?.turn_token ? t("turn.mine") : t(`status.${game.status}`));
  }
}
