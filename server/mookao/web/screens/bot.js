// /?bot=<club's id>: a member's own page, to hand a bot in and see how it does. An admin may add &member=<id>.

import { PRESENCE_MS, changes } from "../client/changes.js";
import { get, getAll, oneAtATime, post } from "../client/http.js";
import { linkTo, linkToStart, query } from "../client/links.js";
import { closedDoor } from "../club/door.js";
import { clubOfMember } from "../club/membership.js";
import { BotGames } from "../ladder/bot-games.js";
import { Submissions } from "../ladder/submissions.js";
import { versionsView } from "../ladder/versions.js";
import { timeToDeadline, versionName } from "../ladder/words.js";
import { keyReminder } from "../player/key.js";
import { decimal, t } from "../text/i18n.js";
import { personName } from "../text/names.js";
import { button, linkButton } from "../ui/buttons.js";
import { fill, h, redraw } from "../ui/dom.js";
import { setTitle } from "../ui/header.js";
import { rowLink } from "../ui/lists.js";

const PAUSE_MS = 5000;

class BotScreen {
  refresh = oneAtATime(() => this.read());

  constructor(club, member, me) {
    const isOwn = member.player_id === me.id;
    Object.assign(this, { clubId: club.id, playerId: member.player_id, title: isOwn ? t("bot.title") : t("bot.title_of", { name: personName(member) }) });
    this.submissions = new Submissions(club.id, this.playerId, isOwn, this.refresh);
    this.games = new BotGames(club.id, this.playerId);
    this.ladders = h("div", { class: "column own-games" });
    this.element = h(
      "div",
      { class: "club-page bot-page" },
      h(
        "div",
        { class: "banner" },
        h("div", { class: "heading" }, h("a", { class: "its-club", href: linkTo({ club: club.id }) }, t("tournament.club", club)), h("h1", {}, this.title), isOwn && h("p", {}, member.name)),
      ),
      isOwn && keyReminder(me, t("key.of_admin"), { club: club.id }),
      h("div", { class: "column" }, this.submissions.element, isOwn && linkButton("help", t("how_to_write_a_bot"), linkToStart())),
      h("div", { class: "column" }, this.ladders, this.games.element),
    );
  }

  /** Returns null if the member isn't on the ladder, and has no bot that could be. */
  async placeOn(ladder) {
    const standing = (await getAll(`/ladders/${ladder.id}/standings`)).find(({ player_id }) => player_id === this.playerId);
    const { id, name, status, games_per_version: needed } = ladder;
    const { active, items, mayUpload } = this.submissions;
    if (!standing) return active && status !== "finished" ? { id, name, toEnter: mayUpload && active.id } : null;
    const named = (one) => ({ ...one, version: versionName(items.find(({ version }) => one.hosted && version === one.version) ?? one) });
    return { id, name, needed, standing, versions: (await getAll(`/ladders/${id}/entrants/${this.playerId}/versions`)).map(named) };
  }

  offLadderPanel({ id, name, toEnter }) {
    const putBack = () => post(`/ladders/${id}/entrants`, { submission_id: toEnter }).then(this.refresh);
    return h("section", { class: "panel" }, rowLink({ ladder: id }, null, name, null, "waiting", t("bot.off_ladder")), toEnter && button("put", t("bot.put_back"), putBack));
  }

  async read() {
    const path = `/clubs/${this.clubId}`;
    const [club, member, ladders] = await Promise.all([get(path), get(`${path}/members/${this.playerId}`), getAll("/ladders", { club_id: this.clubId })]);
    this.isChecking = await this.submissions.read(club, member);
    const places = (await Promise.all(ladders.map((ladder) => this.placeOn(ladder)))).filter(Boolean);
    Object.assign(this, { club, member, ladderIds: places.map(({ id }) => id) });
    redraw(this.ladders, places, () => places.map((place) => (place.standing ? ladderPanel(place) : this.offLadderPanel(place))));
    if (this.games.isEmpty) await this.games.choose();
  }
}

function ladderPanel({ id, name, needed, standing: { member_rank: rank, games }, versions }) {
  const about = rank === null ? t("ladder.games_so_far", { games: decimal(games), needed: decimal(needed) }) : t("ladder.games", { count: decimal(games) });
  const place = rank === null ? t("bot.unranked") : `${t("place")} ${rank}`;
  return h("section", { class: "panel" }, rowLink({ ladder: id }, null, name, about, rank === null ? "waiting" : "active", place), versionsView(versions));
}

export async function show(main, me) {
  const club = await clubOfMember(query.get("bot"), me);
  if (!club) return fill(main, closedDoor());
  const screen = new BotScreen(club, await get(`/clubs/${club.id}/members/${encodeURIComponent(query.get("member") || "me")}`), me);
  await screen.refresh();
  setTitle(screen.title);
  fill(main, screen.element);
  const news = changes({
    pauseMs: PAUSE_MS,
    topics: () => [`club:${club.id}`, ...screen.ladderIds.map((id) => `ladder:${id}`)],
    matters: ({ event, data }) => /^(club|ladder|standings)\./.test(event) || data.player_id === screen.playerId,
    // A bot that waits to be checked says whether the host is online.
    rereadIn: () => Math.min(timeToDeadline(screen.club, screen.member), screen.isChecking ? PRESENCE_MS : Infinity),
  });
  for await (const _ of news) await screen.refresh();
}
