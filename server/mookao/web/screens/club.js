// /?club=<id>: one club, for its members and admins. With #invite=<code>, the way in.

import { cow } from "../art/cow.js";
import { PRESENCE_MS, changes } from "../client/changes.js";
import { get, getAll, oneAtATime } from "../client/http.js";
import { query } from "../client/links.js";
import { fragment, reload } from "../client/session.js";
import { closedDoor, invitation } from "../club/door.js";
import { greeting } from "../club/greeting.js";
import { Ladders } from "../club/ladders.js";
import { manageMember } from "../club/manage-member.js";
import { Members } from "../club/members.js";
import { clubOfMember, isAdminOf } from "../club/membership.js";
import { Recruiting } from "../club/recruiting.js";
import { settingsButtons } from "../club/settings.js";
import { tournamentsPanel } from "../club/tournaments.js";
import { gameRow } from "../game/row.js";
import { timeToDeadline } from "../ladder/words.js";
import { keyReminder } from "../player/key.js";
import { Pools } from "../pool/pools.js";
import { t } from "../text/i18n.js";
import { JoinLinks } from "../tournament/links.js";
import { fill, h, redraw } from "../ui/dom.js";
import { setTitle } from "../ui/header.js";
import { listPanel, rowList } from "../ui/lists.js";

const PAUSE_MS = 6000;

class ClubScreen {
  refresh = oneAtATime((inFull) => this.read(inFull));

  constructor(club, rulesets, houseBots, me) {
    Object.assign(this, { club, me, links: JoinLinks.ofClub(club, me) });
    const [isAdmin, refresh] = [isAdminOf(club), () => this.refresh(true)];
    const manage = (member) => manageMember(club.id, member, me, this.links).then(refresh);
    [this.heading, this.games, this.settings] = ["heading", "own-games", "buttons"].map((kind) => h("div", { class: kind }));
    this.tournaments = tournamentsPanel(club, rulesets, me);
    this.ladders = new Ladders(club, rulesets, houseBots);
    this.pools = new Pools(me, { club, rulesets });
    this.members = new Members(me, isAdmin ? manage : null);
    this.recruiting = isAdmin ? new Recruiting(club, this.links, refresh) : null;
    this.element = h(
      "div",
      { class: "club-page" },
      h("div", { class: "banner" }, cow("waving"), this.heading),
      keyReminder(me, t("key.of_admin"), { club: club.id }),
      h("div", { class: "column" }, this.games, this.ladders.element, this.tournaments.element, this.pools.element),
      h("div", { class: "column" }, this.recruiting?.element, this.members.element),
      this.settings,
    );
  }

  async read(inFull) {
    const [before, club] = [this.club, await clubOfMember(this.club.id, this.me)];
    // The page was built for the visitor's rights.
    if (club?.role !== before.role || club.suspended !== before.suspended) return reload();
    this.club = club;
    const hasChanged = inFull || JSON.stringify(club) !== JSON.stringify(before);
    await Promise.all([
      this.ladders.refresh(club),
      this.tournaments.refresh(),
      this.readGames(),
      hasChanged && this.readMembers(),
      hasChanged && this.pools.refresh(),
    ]);
  }

  async readGames() {
    const games = (await getAll("/games", { mine: true, status: "playing" })).filter(({ club_id, ladder_id }) => club_id === this.club.id && !ladder_id);
    this.ownGames = games;
    redraw(this.games, games.map(({ id, version }) => [id, version]), () => games.length > 0 && listPanel(t("home.my_games"), rowList(games.map((game) => gameRow(game, this.me)))));
  }

  async readMembers() {
    const { club, me, links } = this;
    const members = await getAll(`/clubs/${club.id}/members`);
    const own = members.find(({ player_id }) => player_id === me.id) ?? me;
    this.members.update(members);
    this.recruiting?.update(club, members);
    redraw(this.heading, [club.name, own.name, own.token_replaced_at], () => greeting(club, own));
    redraw(this.settings, club.name, () => settingsButtons(club, me, links, () => this.refresh(true)));
    setTitle(club.name);
  }
}

export async function show(main, me) {
  const id = query.get("club");
  const [club, rulesets, bots] = await Promise.all([clubOfMember(id, me), get("/rulesets"), get("/bots")]);
  if (!club) return fill(main, id && fragment.get("invite") ? invitation(id, fragment.get("invite"), me) : closedDoor());
  const screen = new ClubScreen(club, rulesets.items, bots.items, me);
  await screen.refresh(true);
  fill(main, screen.element);
  const news = changes({
    pauseMs: PAUSE_MS,
    topics: () => [`club:${club.id}`, ...screen.pools.topics],
    // Of the club's games, the page shows only the visitor's own.
    matters: ({ event, data }) => (data.seats ? data.seats.some((seat) => seat.player_id === me.id) : !event.startsWith("submission.")),
    games: () => screen.ownGames,
    rereadIn: () => Math.min(timeToDeadline(screen.club, screen.ladders.own), screen.pools.timeToChange, isAdminOf(club) ? PRESENCE_MS : Infinity),
  });
  for await (const inFull of news) await screen.refresh(inFull);
}
