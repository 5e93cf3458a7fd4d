// A bot's latest games in a club, each with its replay and its log.

import { get } from "../client/http.js";
import { linkTo } from "../client/links.js";
import { dateAndTime, t } from "../text/i18n.js";
import { placesOf } from "../text/names.js";
import { button, iconButton, linkButton } from "../ui/buttons.js";
import { ask } from "../ui/dialog.js";
import { buttonRow, fill, h, redraw } from "../ui/dom.js";
import { logText } from "./submissions.js";

const AT_ONCE = 10;

async function showLog(game, seat) {
  const { text } = await get(`/games/${game.id}/logs/${seat}`);
  await ask(t("bot.log"), () => (text ? logText(text) : h("p", {}, t("bot.empty_log"))));
}

function row(game, playerId) {
  const own = game.seats.find((seat) => seat.player_id === playerId);
  if (!own) return null;
  const others = game.seats.filter((seat) => seat !== own).map(({ name }) => name ?? t("seat.erased"));
  const outcome = game.void ? t("void.tag") : game.result ? t("bot.place", { place: placesOf(game.result)[own.seat], seats: game.seats.length }) : t("status.aborted");
  const facts = [outcome, game.metadata[`version_${own.seat}`], dateAndTime(game.ended_at, "medium")];
  return h(
    "li",
    {},
    h("span", { class: "row-words" }, h("strong", {}, others.join(", ")), h("small", {}, facts.filter(Boolean).join(" · "))),
    linkButton("again", t("replay.open"), linkTo({ game: game.id, replay: "" })),
    own.hosted && button("eye", t("bot.log"), () => showLog(game, own.seat)),
  );
}

/** This list changes only when asked, since games may end faster than anybody reads. */
export class BotGames {
  constructor(clubId, playerId) {
    Object.assign(this, { clubId, playerId });
    [this.tabs, this.list] = [buttonRow(), h("ul", { class: "rows bot-games" })];
    this.more = button("plus", t("bot.more"), () => this.readMore());
    this.element = h("section", { class: "panel" }, h("header", {}, h("h2", {}, t("bot.games")), this.tabs), this.list, this.more);
  }

  get isEmpty() {
    return !this.list.querySelector("a");
  }

  async choose(onlyLost = this.onlyLost ?? true) {
    Object.assign(this, { onlyLost, cursor: null });
    const tab = (words, value) => button(null, words, () => this.choose(value), { "aria-current": value === onlyLost && "true" });
    const again = iconButton("again", t("bot.latest"), () => this.choose(), "again");
    redraw(this.tabs, onlyLost, () => [tab(t("bot.lost"), true), tab(t("bot.all"), false), again]);
    await this.readMore();
  }

  async readMore() {
    const { onlyLost, cursor } = this;
    const page = await get("/history", { club_id: this.clubId, player_id: this.playerId, won: onlyLost ? false : null, limit: AT_ONCE, cursor });
    if (onlyLost !== this.onlyLost || cursor !== this.cursor) return;
    const rows = [...(cursor ? this.list.children : []), ...page.items.map((game) => row(game, this.playerId))].filter(Boolean);
    fill(this.list, rows.length ? rows : h("li", {}, t("bot.no_games")));
    this.cursor = page.next_cursor;
    this.more.hidden = !page.next_cursor;
  }
}
