// /?game=<id>: waiting for it, playing it or watching it.

import { followGame, isOver } from "../client/follow.js";
import { get } from "../client/http.js";
import { query } from "../client/links.js";
import { tellOfGame } from "../client/parent.js";
import { isEmbedded } from "../client/place.js";
import { rememberOwn } from "../client/session.js";
import { about, resignButton } from "../game/about.js";
import { Board } from "../game/board.js";
import { Lobby } from "../game/lobby.js";
import { Log } from "../game/log.js";
import { Player } from "../game/player.js";
import { closeQuestions } from "../game/questions.js";
import { LostSeat, hasLostSeat, watchSeat } from "../game/queue.js";
import { drawVerdict, resultPanel } from "../game/result.js";
import { TurnBar } from "../game/turn-bar.js";
import { coach } from "../learn/coach.js";
import { isLesson } from "../learn/first-game.js";
import { guideToGame } from "../learn/guide.js";
import { t } from "../text/i18n.js";
import { gameTitle } from "../text/names.js";
import { followTournament, noteShown, switchToDueGame } from "../tournament/next-game.js";
import { fill, h } from "../ui/dom.js";
import { setTitle } from "../ui/header.js";
import { complain } from "../ui/notices.js";

class Table {
  isNew = true;

  constructor(game, hand, me) {
    const mine = hand?.seat ?? null;
    this.me = me;
    this.board = new Board(game, mine);
    this.log = new Log(game);
    this.turnBar = new TurnBar(game, mine);
    this.player = hand && new Player(this.board, this.turnBar, isLesson(game) ? coach : null);
    this.board.element.append(guideToGame(game, { class: "round help-key", title: t("how_to_play") }));
    this.resign = hand && resignButton(game);
    this.dock = h("div", { class: "dock" }, this.turnBar.element, this.player?.element);
    if (game.tournament_id && !isEmbedded) this.followTournament(game, hand, me);
    if (hand && !isEmbedded) rememberOwn(me, { played: { ruleset: game.ruleset, pool_id: game.pool_id } });
    if (!hand) this.turnBar.say(t("hint.watching"));
    this.element = h(
      "div",
      { class: isLesson(game) ? "table lesson" : "table" },
      h("div", { class: "stage" }, this.board.element, this.dock),
      h("aside", {}, this.log.element, about(game, this.resign)),
    );
  }

  followTournament(game, hand, me) {
    const onNews = ({ status }) => (this.result ? this.lookForVoid(game.id, hand) : this.turnBar.noteBreak(status === "paused"));
    followTournament(game.tournament_id, hand ? null : me, onNews, () => Boolean(this.result)).catch(complain);
    if (!hand) return;
    noteShown(game);
    switchToDueGame(game, hand.player_id).catch(complain);
  }

  /** Voiding is no event of the game, so only reading the game finds it. */
  async lookForVoid(id, hand) {
    const game = await get(`/games/${id}`);
    this.board.update(game);
    drawVerdict(this.result.firstChild, game, hand);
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
    closeQuestions();
    this.board.drawPile.toggleAttribute("disabled", Boolean(hand));
    this.board.drawPile.classList.remove("beckons");
    this.result = resultPanel(game, hand, this.me, !this.isNew);
    fill(this.dock, this.result);
    if (game.tournament_id && !game.result && !this.isNew) this.lookForVoid(game.id, hand).catch(complain);
    // The user may be typing in the site round the table.
    if (!isEmbedded || document.hasFocus()) this.result.querySelector("h2").focus({ preventScroll: true });
  }
}

class NeverStarted {
  constructor(game, hand, me) {
    this.element = h("div", { class: "lobby" }, h("h1", { class: "spoken" }, gameTitle(game.ruleset)), resultPanel(game, hand, me));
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
