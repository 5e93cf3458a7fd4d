// /?game=<id>&replay[=<move>]: a finished game, move by move, with the hands open.

import { icon } from "../art/icons.js";
import { framesOf } from "../client/frames.js";
import { get } from "../client/http.js";
import { linkTo, query, replaceWith } from "../client/links.js";
import { isEmbedded } from "../client/place.js";
import { about } from "../game/about.js";
import { Board } from "../game/board.js";
import { Log } from "../game/log.js";
import { headline, whyVoid } from "../game/result.js";
import { guideToGame } from "../learn/guide.js";
import { t } from "../text/i18n.js";
import { followTournament } from "../tournament/next-game.js";
import { button } from "../ui/buttons.js";
import { buttonRow, fill, h, redraw } from "../ui/dom.js";
import { downloadJson } from "../ui/fields.js";
import { setTitle } from "../ui/header.js";
import { complain } from "../ui/notices.js";

const STEP_MS = 1100;
const MOVES_IN_LOG = 20;

class Replay {
  at = 0;
  timer = null;

  constructor(game, record) {
    this.frames = framesOf(record);
    this.last = this.frames.length - 1;
    this.board = new Board(game);
    this.board.element.classList.add("open-hands");
    this.log = new Log(game);
    this.warning = h("p", { class: "warning" });
    this.noteVoid(game);
    const save = button("save", t("replay.save"), () => downloadJson(`mookao-${record.game_id}.json`, record));
    this.element = h(
      "div",
      { class: "table" },
      h("div", { class: "stage" }, this.board.element, this.controls()),
      h("aside", {}, this.log.element, about(game, guideToGame(game), save)),
    );
  }

  noteVoid(game) {
    this.game = game;
    this.warning.hidden = !game.void;
    redraw(this.warning, game.void ?? null, () => game.void && [h("strong", {}, headline(game), "."), " ", whyVoid(game)]);
  }

  controls() {
    const key = (name, work, kind = "") =>
      button(name, null, work, { class: `round ${kind}`, "aria-label": t(`replay.${name}`), "data-repeats": true });
    this.playKey = key("play", () => (this.timer ? this.pause() : this.play()), "primary");
    this.counter = h("strong");
    this.slider = h("input", { type: "range", min: 0, max: this.last, "aria-label": t("replay.move") });
    this.slider.addEventListener("input", () => this.jump(this.slider.valueAsNumber));
    // The address follows only when a drag ends: browsers limit how often it may change.
    this.slider.addEventListener("change", () => this.saveAddress());
    const keys = [
      key("first", () => this.step(-this.last)),
      key("back", () => this.step(-1)),
      this.playKey,
      key("next", () => this.step(1)),
      key("last", () => this.step(this.last)),
    ];
    return h("div", { class: "panel replay-controls" }, this.warning, this.counter, this.slider, buttonRow(keys));
  }

  saveAddress() {
    history.replaceState(null, "", linkTo({ game: this.game.id, replay: this.at || "" }));
  }

  step(by) {
    this.jump(this.at + by);
    this.saveAddress();
  }

  jump(number) {
    this.pause();
    this.goTo(number);
  }

  goTo(number) {
    const wanted = Math.max(0, Math.min(this.last, number));
    const isNext = wanted === this.at + 1;
    const frame = this.frames[(this.at = wanted)];
    this.board.update({ ...frame, void: this.game.void });
    this.board.caption(frame.events);
    if (isNext) this.board.act(frame.events);
    else this.log.clear();
    const from = isNext ? wanted : Math.max(0, wanted - MOVES_IN_LOG);
    this.log.add(this.frames.slice(from, wanted + 1).flatMap(({ events }) => events));
    this.slider.value = wanted;
    const counter = t("replay.counter", { number: wanted, last: this.last });
    fill(this.counter, wanted === this.last ? `${counter} · ${headline(this.game)}` : counter);
  }

  play() {
    if (this.at === this.last) this.goTo(0);
    this.timer = setInterval(() => (this.at === this.last ? this.pause() : this.goTo(this.at + 1)), STEP_MS);
    this.labelPlayKey("pause");
  }

  pause() {
    clearInterval(this.timer);
    this.timer = null;
    this.labelPlayKey("play");
  }

  labelPlayKey(name) {
    fill(this.playKey, icon(name)).setAttribute("aria-label", t(`replay.${name}`));
  }
}

export async function show(main, me) {
  const path = `/games/${encodeURIComponent(query.get("game") ?? "")}`;
  const record = await get(`${path}/record`);
  const game = await get(path);
  if (!game.started_at) return replaceWith({ game: game.id });
  const replay = new Replay(game, record);
  setTitle(t("replay.open"));
  const lookForVoid = async () => {
    replay.noteVoid(await get(path));
    if (replay.game.void) replay.goTo(replay.at);
  };
  if (game.tournament_id && !isEmbedded) followTournament(game.tournament_id, me, lookForVoid, () => true).catch(complain);
  fill(main, replay.element);
  replay.log.add(replay.frames[0].events);
  replay.goTo(Number.parseInt(query.get("replay"), 10) || 0);
  addEventListener("keydown", (event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (by && !event.altKey && !event.target.closest("input, dialog")) replay.jump(replay.at + by);
  });
}
