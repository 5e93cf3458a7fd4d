// /?ladder=<id>[&crosstable]: one ladder, for its club's members.

import { PRESENCE_MS, changes } from "../client/changes.js";
import { get, getAll, oneAtATime, remove } from "../client/http.js";
import { linkTo, query } from "../client/links.js";
import { closedDoor } from "../club/door.js";
import { asMember, isAdminOf } from "../club/membership.js";
import { houseRules } from "../game/about.js";
import { crosstable } from "../ladder/crosstable.js";
import { adminButtons } from "../ladder/settings.js";
import { projectedStandings, standingsTable } from "../ladder/standings.js";
import { versionsView } from "../ladder/versions.js";
import { aboutLadder, deadlineNote, isClosed, timeToDeadline } from "../ladder/words.js";
import { dateAndTime, decimal, duration, t } from "../text/i18n.js";
import { personName } from "../text/names.js";
import { SelfPaging, isProjected, projectorButton } from "../tournament/projector.js";
import { button, linkButton } from "../ui/buttons.js";
import { areYouSure, ask } from "../ui/dialog.js";
import { buttonRow, fill, h, redraw, stack } from "../ui/dom.js";
import { download } from "../ui/fields.js";
import { setTitle } from "../ui/header.js";
import { complain } from "../ui/notices.js";

const PAUSE_MS = 4000;
const MOST_IN_CROSSTABLE = 100;
const PROJECTED_IN_CROSSTABLE = 20;

class LadderScreen {
  refresh = oneAtATime(() => this.read());
  isCrosstable = query.has("crosstable");
  projected = new SelfPaging(21);

  constructor(ladder, me) {
    Object.assign(this, { clubId: ladder.club_id, me, path: `/ladders/${ladder.id}` });
    this.warning = h("p", { class: "warning", role: "status", hidden: true }, t("ladder.no_host"));
    [this.heading, this.board, this.note, this.admin] = ["heading", "ladder-board", "ladder-note", "buttons"].map((kind) => h("div", { class: kind }));
    const tab = (words, isCrosstable) =>
      h("a", { class: "button", href: linkTo({ ladder: ladder.id, crosstable: isCrosstable ? "" : null }), "aria-current": isCrosstable === this.isCrosstable && "page" }, words);
    const save = async () => download("standings.csv", await get(`${this.path}/standings`, { format: "csv" }));
    const toBot = h("div", { class: "for-members" }, linkButton("put", t("bot.title"), linkTo({ bot: this.clubId }), "primary"));
    this.masthead = h("div", { class: "masthead" }, this.heading, toBot, projectorButton(() => this.draw()));
    this.desk = [
      h("section", { class: "panel standings" }, this.warning, h("nav", { class: "buttons for-members", "aria-label": t("standings.title") }, tab(t("standings.title"), false), tab(t("ladder.crosstable"), true)), this.board, this.note),
      h("div", { class: "small-print column" }, buttonRow(button("save", t("tournament.save_standings"), save)), this.admin, houseRules(ladder)),
    ];
    this.element = h("div", { class: "tournament ladder" });
  }

  async read() {
    const rows = this.isCrosstable
      ? get(`${this.path}/crosstable`, { limit: MOST_IN_CROSSTABLE }).then(({ items }) => items)
      : getAll(`${this.path}/standings`);
    const club = `/clubs/${this.clubId}`;
    [this.ladder, this.club, this.own, this.rows] = await Promise.all([get(this.path), get(club), get(`${club}/members/me`), rows]);
    this.draw();
  }

  async showVersions(row) {
    const [playerId, name] = [row.player_id, personName(row)];
    const versions = await getAll(`${this.path}/entrants/${playerId}/versions`);
    const toBot = isAdminOf(this.club) && linkButton("eye", t("bot.of_member"), linkTo({ bot: this.club.id, member: playerId }));
    const own = playerId === this.me.id && this.own;
    const mayWithdraw = (own ? !own.suspended && !isClosed(this.club, own) : isAdminOf(this.club)) && this.ladder.status !== "finished";
    const content = (answer) => stack(versionsView(versions), toBot, mayWithdraw && button("cross", t("ladder.withdraw"), () => answer(true)));
    if (!(await ask(name, content)) || !(await areYouSure(name, t("ladder.withdraw"), t("ladder.withdraw_about")))) return;
    await remove(`${this.path}/entrants/${playerId}`);
    await this.refresh();
  }

  draw() {
    const { ladder, club, rows, me } = this;
    const isOnWall = isProjected() && !this.isCrosstable;
    const facts = [
      aboutLadder(ladder),
      ladder.game_seconds && t("ladder.per_game", { time: duration(ladder.game_seconds) }),
      ladder.hosted_only && t("ladder.handed_in_only"),
      t("ladder.games", { count: decimal(ladder.games_finished) }),
      ladder.status === "finished" && t(ladder.final ? "ladder.final" : "ladder.not_final"),
      ladder.ends_at && ladder.status !== "finished" && t("ladder.until", { when: dateAndTime(ladder.ends_at) }),
    ];
    // A member's own deadline is not for the class to see.
    const own = isProjected() ? {} : this.own;
    const deadlines = [club.submissions_close_at, own.submissions_close_at, isClosed(club, own)];
    redraw(this.heading, [ladder.name, ladder.status, facts, deadlines], () => [
      h("a", { class: "its-club", href: linkTo({ club: club.id }), "data-key": "club" }, t("tournament.club", club)),
      h("h1", {}, ladder.name),
      h("p", {}, h("span", { class: `tag ${ladder.status}` }, t(`tournament_status.${ladder.status}`)), " ", facts.filter(Boolean).join(" · ")),
      ladder.status !== "finished" && deadlineNote(club, own),
    ]);
    this.warning.hidden = !club.needs_host || ladder.final;
    redraw(this.element, isOnWall, () => [this.masthead, isOnWall ? h("div", { class: "wall" }, this.projected.element) : this.desk]);
    if (isOnWall) this.projected.update(t("standings.title"), [rows, ladder.games_per_version], () => projectedStandings(rows, ladder));
    const scrolled = this.board.firstChild;
    const position = scrolled && { left: scrolled.scrollLeft, top: scrolled.scrollTop };
    redraw(this.board, [rows, isProjected(), ladder.status, ladder.games_per_version], () =>
      this.isCrosstable
        ? crosstable(isProjected() ? rows.slice(0, PROJECTED_IN_CROSSTABLE) : rows, me)
        : standingsTable(rows, ladder, me, (row) => this.showVersions(row).catch(complain)));
    if (position) this.board.firstChild?.scrollTo(position);
    fill(this.note, this.notes().map((words) => words && h("p", {}, h("small", {}, words))));
    const { games_finished: _, games_playing: __, ...settings } = ladder;
    redraw(this.admin, settings, () => isAdminOf(club) && adminButtons(ladder, this.refresh));
    setTitle(ladder.name);
  }

  notes() {
    const { ladder, rows } = this;
    if (rows.every((row) => row.bot)) return [t("ladder.nobody")];
    const most = isProjected() ? PROJECTED_IN_CROSSTABLE : MOST_IN_CROSSTABLE;
    if (this.isCrosstable) return [t("ladder.crosstable_about"), rows.length >= most && t("ladder.best_only", { count: most })];
    const [anchor] = ladder.house_bots;
    return [[anchor && t("ladder.anchor", { bot: anchor }), t("ladder.about")].filter(Boolean).join(" ")];
  }
}

export async function show(main, me) {
  const ladder = await asMember("ladders", query.get("ladder"), me);
  if (!ladder) return fill(main, closedDoor());
  const screen = new LadderScreen(ladder, me);
  await screen.refresh();
  fill(main, screen.element);
  const news = changes({
    pauseMs: PAUSE_MS,
    topics: () => [`ladder:${ladder.id}`, `club:${ladder.club_id}`],
    matters: ({ event, data }) => event === "club.changed" || data.ladder_id === ladder.id,
    rereadIn: () => (screen.ladder.final ? Infinity : Math.min(PRESENCE_MS, timeToDeadline(screen.club, screen.own))),
  });
  for await (const _ of news) await screen.refresh();
}
