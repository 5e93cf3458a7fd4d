// Quick play, challenges, the tables and the leaderboard. A notice says when to read them again.
import { html } from "lit-html";
import { type Api, ok } from "../shared";
import { api, type Screen, session } from "./mookao";

const { player_id: me, club_id } = session;
const isMine = (game: Api["Game"]) => game.seats.some((seat) => seat.player_id === me);
const at = (game: Api["Game"]) => ({ params: { path: { game_id: game.id } } });

async function readClub() {
  const games = (status: "waiting" | "playing") => ok(api.GET("/v1/games", { params: { query: { club_id, status } } }));
  const [members, waiting, playing] = await Promise.all([
    ok(api.GET("/v1/clubs/{club_id}/members", { params: { path: { club_id } } })),
    games("waiting"),
    games("playing"),
  ]);
  return { members: members.items, waiting: waiting.items, playing: playing.items };
}

async function readSeason() {
  const params = { path: { pool_id: session.pool_id } };
  const [pool, leaders] = await Promise.all([
    ok(api.GET("/v1/pools/{pool_id}", { params })),
    ok(api.GET("/v1/pools/{pool_id}/leaderboard", { params })),
  ]);
  return { pool, leaders: leaders.items };
}

// None of these needs its answer: what it changes comes back as a notice.
const queue = () => ok(api.POST("/v1/matchmaking", { body: { pool_id: session.pool_id, while_present: true } }));
const leave = ({ id }: Api["Game"]) => ok(api.DELETE("/v1/games/{game_id}/seats/{seat}", { params: { path: { game_id: id, seat: "me" } } }));
const accept = (game: Api["Game"]) => ok(api.POST("/v1/games/{game_id}/seats", at(game)));
const decline = (game: Api["Game"]) => ok(api.POST("/v1/games/{game_id}/decline", at(game)));
const challenge = (rival: Api["Member"]) => ok(api.POST("/v1/games", {
  body: {
    club_id, seats: ["me", `player:${rival.player_id}`],
    ruleset: "makao", rules: { preset: "popular" }, turn_seconds: 60, stand_in: "greedy",
  },
}));

export function lobby(): Screen {
  let club: Awaited<ReturnType<typeof readClub>> | undefined;
  let season: Awaited<ReturnType<typeof readSeason>> | undefined;
  let declinedBy: string | null = null;
  let reading = Promise.resolve();

  async function read(topic: string) {
    if (topic.startsWith("club:")) club = await readClub();
    if (topic.startsWith("pool:")) season = await readSeason();
  }

  function quickPlay({ id, name, status, waiting, playing, ends_at }: Api["Pool"], games: Api["Game"][]) {
    const queued = games.find((game) => game.pool_id === id && isMine(game));
    return html`<section class="hero">
      <h2>${name}</h2>
      <p>Makao by the popular rules, rated until ${new Date(ends_at ?? "").toLocaleDateString("en-GB", { dateStyle: "long" })}.</p>
      ${status !== "open" ? html`<p>This season is over. <a href="/">On to the next</a></p>`
        : queued ? html`<p>Looking for a rival… <button @click=${() => leave(queued)}>Cancel</button></p>`
        : html`<p><button class="primary" @click=${queue}>Quick play</button></p>`}
      <p id="crowd">${waiting} waiting, ${playing} playing</p>
    </section>`;
  }

  function rival(member: Api["Member"], games: Api["Game"][]) {
    const from = (one: string, to: string) => games.find((game) => game.creator_id === one && game.seats[1].kept_for === to);
    const [theirs, mine] = [from(member.player_id, me), from(me, member.player_id)];
    const [news, buttons] =
      theirs ? ["challenges you", html`<button class="primary" @click=${() => accept(theirs)}>Accept</button>
                                       <button @click=${() => decline(theirs)}>Decline</button>`]
      : mine ? ["is challenged", html`<button @click=${() => leave(mine)}>Withdraw</button>`]
      : [declinedBy === member.player_id ? "said no" : "", html`<button @click=${() => challenge(member)}>Challenge</button>`];
    return html`<li><span>${member.name} <em>${news}</em></span> ${buttons}</li>`;
  }

  return {
    follows: () => [`club:${club_id}`, `pool:${session.pool_id}`].map((topic) => ({ type: "follow", topic })),

    async hear(message) {
      if (message.type === "notice" && message.event === "challenge.declined") declinedBy = message.data.player_id;
      if (message.type !== "following" && message.type !== "notice") return;
      // One at a time, so that an older answer never replaces a newer one.
      const next = () => read(message.topic);
      await (reading = reading.then(next, next));
    },

    view() {
      if (!club || !season) return "";
      const { members, waiting, playing } = club;
      const rivals = members.filter((member) => member.role !== "admin" && member.player_id !== me);
      return html`<div class="lobby">
        ${quickPlay(season.pool, waiting)}
        <section id="tables"><h2>Tables</h2>
          <ul>${playing.map((game) => html`<li>
            <span>${game.seats.map((seat) => seat.name).join(" and ")}</span>
            <a href="#${game.id}">${isMine(game) ? "Back to your game" : "Watch"}</a></li>`)}</ul>
          ${playing.length ? "" : html`<p>Nobody is playing.</p>`}
        </section>
        <section id="players"><h2>Players</h2>
          <ul>${rivals.map((member) => rival(member, waiting))}</ul>
          ${rivals.length ? "" : html`<p>You are the first here.</p>`}
        </section>
        <section id="leaders"><h2>Leaderboard</h2>
          <ol>${season.leaders.map(({ rank, name, rating }) => html`<li><span>${rank}. ${name}</span> <b>${rating.toFixed(1)}</b></li>`)}</ol>
          ${season.leaders.length ? "" : html`<p>No games yet this season.</p>`}
        </section>
      </div>`;
    },
  };
}
