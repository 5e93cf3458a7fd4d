// /?tournament=<id>: one tournament, live, for the projector, its entrants and its organiser.

import { cow } from "../art/cow.js";
import { PRESENCE_MS, changes } from "../client/changes.js";
import { get, getAll, getOrNull, oneAtATime } from "../client/http.js";
import { linkTo, query } from "../client/links.js";
import { clubOfMember, isAdminOf } from "../club/membership.js";
import { houseRules } from "../game/about.js";
import { tie } from "../game/result.js";
import { guideButton } from "../learn/guide.js";
import { phrase, t } from "../text/i18n.js";
import { gameTitle, poolName } from "../text/names.js";
import { updateEntry } from "../tournament/entry.js";
import { Organiser } from "../tournament/organiser.js";
import { isProjected, projectorButton } from "../tournament/projector.js";
import { Rounds } from "../tournament/rounds.js";
import { scheduleFacts, whenItIs } from "../tournament/schedule.js";
import { entered, entrantChips, entrantName, rankingRules, standingsTable } from "../tournament/standings.js";
import { voidGame } from "../tournament/void.js";
import { Wall } from "../tournament/wall.js";
import { warningNotes } from "../tournament/warnings.js";
import { button } from "../ui/buttons.js";
import { buttonRow, fill, h, redraw } from "../ui/dom.js";
import { download, downloadJson, linkToCopy } from "../ui/fields.js";
import { setTitle } from "../ui/header.js";

const PAUSE_MS = 1500;

function heading(tournament, club, pool) {
  const { name, ruleset, format, status, progress, clock_stopped, cancel_reason, next_id } = tournament;
  const facts = [phrase(`cancel_reason.${cancel_reason}`), whenItIs(tournament), ...scheduleFacts(tournament), gameTitle(ruleset), t(`format.${format}`)];
  if (tournament.rated) facts.push(pool ? t("tournament.rated_in", { name: poolName(pool) }) : t("tournament.rated"));
  if (progress.round) facts.push(t("tournament.round", progress), t("tournament.games", progress));
  if (clock_stopped) facts.unshift(t("tournament.clock_stopped"));
  return [
    club && h("a", { class: "its-club", href: linkTo({ club: club.id }) }, t("tournament.club", club)),
    h("h1", {}, name),
    h("p", {}, h("span", { class: `tag ${status}` }, t(`tournament_status.${status}`)), " ", facts.filter(Boolean).join(" · ")),
    next_id && h("a", { class: "its-club", href: linkTo({ tournament: next_id }) }, t("schedule.next")),
    progress.round > 0 && h("progress", { value: progress.games_finished, max: progress.games_planned, "aria-label": t("tournament.progress") }),
  ];
}

function field(standings, tournament) {
  const entrants = entered(standings);
  return [
    h("h2", {}, t("tournament.entrants", { count: entrants.length })),
    entrants.length ? h("ul", { class: "field-of-entrants" }, entrantChips(entrants, tournament)) : h("p", {}, t("tournament.nobody")),
  ];
}

const proof = (digest) => [
  h("h2", {}, t("tournament.digest")),
  linkToCopy(t("tournament.digest"), digest),
  h("small", {}, t("tournament.digest_about"), " ", h("code", {}, `mookao verify archive.json --digest ${digest}`)),
];

/** Where nobody came, the first rank is no win. */
const hasWon = ({ rank, forfeits, games, walkovers }) => rank === 1 && !(forfeits > 0 && forfeits === games + walkovers);

function champions(standings) {
  const winners = standings.filter(hasWon);
  const names = winners.map(entrantName);
  const words = names.length === 1 ? t("result.other", { name: names[0] }) : tie(names);
  const verdict = h("strong", {}, words, winners.some(({ by_lot }) => by_lot) && ` (${t("standings.by_lot")})`);
  const doubt = winners.some(({ may_be_luck }) => may_be_luck) && h("small", {}, t("standings.may_be_luck"));
  return h("div", { class: "champion" }, cow("dancing mooing"), h("div", {}, verdict, doubt));
}

class TournamentScreen {
  refresh = oneAtATime((inFull) => this.read(inFull));

  /** `club` is the tournament's, if the visitor is a member. */
  constructor(tournament, me, club, pool, houseBots) {
    const isOrganiser = tournament.club_id ? isAdminOf(club) : me?.id === tournament.organiser_id;
    const refresh = () => this.refresh(true);
    Object.assign(this, { pool, visitor: { me, club, isOrganiser, refresh }, path: `/tournaments/${tournament.id}` });
    this.organiser = isOrganiser ? new Organiser(tournament, me, houseBots, refresh) : null;
    for (const part of ["heading", "crown", "warnings", "entry", "proof"]) this[part] = h("div", { class: part });
    this.files = buttonRow();
    this.standings = h("section", { class: "panel standings" });
    this.rounds = new Rounds(isOrganiser && ((table) => voidGame(this.tournament, table).then(refresh)));
    this.wall = new Wall();
    this.masthead = h("div", { class: "masthead" }, this.heading, this.crown, projectorButton(() => this.draw()));
    const guide = guideButton(() => [tournament.ruleset, { rules: tournament.rules }]);
    this.desk = [
      this.warnings,
      this.organiser?.element,
      this.entry,
      h("div", { class: "scoreboard" }, this.standings, this.rounds.element),
      h("section", { class: "panel small-print" }, houseRules(tournament), buttonRow(guide, this.files), this.proof),
    ];
    this.element = h("div", { class: "tournament" });
  }

  /** The long lists are read again only when the tournament says that something has changed. */
  async read(inFull) {
    const { organiser, visitor } = this;
    const { me } = visitor;
    const tournament = await get(this.path);
    if (inFull || JSON.stringify(tournament) !== JSON.stringify(this.tournament)) {
      const all = (list) => getAll(`${this.path}/${list}`);
      const [standings, rounds, entrants] = await Promise.all([all("standings"), all("rounds"), organiser?.links.readPeople()]);
      this.tournament = tournament;
      [this.rows, this.round] = [standings, rounds.at(-1)];
      this.mine = me && standings.find(({ player_id }) => player_id === me.id);
      this.rounds.update(rounds, standings, this.mine?.entrant_id, Boolean(tournament.ended_at));
      organiser?.update(tournament, entrants);
      this.draw();
    }
    this.ownGame = await updateEntry(this.entry, tournament, this.mine, visitor);
  }

  draw() {
    const { tournament, rows, path } = this;
    const isWon = tournament.status === "finished" && rows.some(hasWon);
    redraw(this.heading, tournament, () => heading(tournament, this.visitor.club, this.pool));
    redraw(this.warnings, tournament.warnings, () => warningNotes(tournament.warnings, Boolean(tournament.club_id)));
    redraw(this.crown, isWon && rows, () => isWon && champions(rows));
    redraw(this.files, [tournament.started_at, tournament.digest], () => [
      tournament.started_at && button("save", t("tournament.save_standings"), async () => download("standings.csv", await get(`${path}/standings`, { format: "csv" }))),
      tournament.digest && button("save", t("tournament.save_archive"), async () => downloadJson("archive.json", await get(`${path}/archive`))),
    ]);
    redraw(this.proof, tournament.digest, () => tournament.digest && proof(tournament.digest));
    redraw(this.element, isProjected(), () => [this.masthead, isProjected() ? this.wall.element : this.desk]);
    if (isProjected()) this.wall.update(tournament, rows, this.round);
    else this.drawStandings();
  }

  drawStandings() {
    const { tournament, rows, mine } = this;
    redraw(this.standings, [rows, tournament.started_at, tournament.check_in_open], () => {
      if (!tournament.started_at) return field(rows, tournament);
      return [
        h("h2", {}, t("standings.title")),
        standingsTable(rows, mine?.entrant_id),
        [...rankingRules(rows), t("standings.about")].map((words) => h("small", {}, words)),
      ];
    });
  }
}

export async function show(main, me) {
  const tournament = await get(`/tournaments/${encodeURIComponent(query.get("tournament"))}`);
  const [club, bots] = await Promise.all([clubOfMember(tournament.club_id, me), get("/bots")]);
  const maySeePool = tournament.pool_id && (club || !tournament.club_id);
  const pool = maySeePool && (await getOrNull(`/pools/${tournament.pool_id}`, ({ status }) => status === 404));
  const screen = new TournamentScreen(tournament, me, club, pool, bots.items);
  setTitle(tournament.name);
  await screen.refresh(true);
  fill(main, screen.element);
  if (screen.tournament.digest) return;
  const news = changes({
    pauseMs: PAUSE_MS,
    topics: () => [`tournament:${tournament.id}`, ...(screen.mine ? ["me"] : [])],
    matters: ({ data }) => data.tournament_id === tournament.id,
    games: () => (screen.ownGame ? [screen.ownGame] : []),
    // The organiser's desk says who has come.
    rereadIn: () => (screen.organiser && !isProjected() ? PRESENCE_MS : Infinity),
    // An entrant is taken to each game, seen or not, since its clock runs.
    whileHidden: () => Boolean(screen.mine),
  });
  for await (const inFull of news) {
    await screen.refresh(inFull);
    if (screen.tournament.digest) return;
  }
}
