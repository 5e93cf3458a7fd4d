// Rated games, one pool at a time: its season, its queue and its leaderboard. They are the public pools, or a club's.

import { Problem, getAll, serverNow } from "../client/http.js";
import { goTo } from "../client/links.js";
import { recallOwn } from "../client/session.js";
import { isAdminOf } from "../club/membership.js";
import { houseRules } from "../game/about.js";
import { joinQueue } from "../game/queue.js";
import { dateAndTime, t } from "../text/i18n.js";
import { gameTitle, poolName } from "../text/names.js";
import { button } from "../ui/buttons.js";
import { buttonRow, folded, h, redraw, stack } from "../ui/dom.js";
import { select } from "../ui/fields.js";
import { leadersList } from "./leaders.js";
import { adminButtons, newPoolForm } from "./settings.js";

const MOST_SEASON_TABS = 3; // any others are in a list

function facts({ built_in, ruleset, status, final, starts_at, ends_at, players, waiting, playing }) {
  const when = (timestamp) => ({ when: dateAndTime(timestamp, "medium") });
  const state = status === "ended" && !final ? "counting" : status;
  const words = [
    !built_in && gameTitle(ruleset),
    starts_at && t("pool.from", when(starts_at)),
    ends_at && t("pool.until", when(ends_at)),
    players !== "anyone" && t(`pool.for_${players}`),
    status === "open" && t("pool.crowd", { waiting, playing }),
  ];
  const tag = !built_in && h("span", { class: `tag ${status === "open" ? "running" : ""}` }, t(`pool.status.${state}`));
  return h("p", { class: "pool-facts" }, tag, " ", words.filter(Boolean).join(" · "));
}

export class Pools {
  lists = new Map(); // by pool

  /** `chosenId` may be null. `onChoose(pool)` hears of the visitor's choices. */
  constructor(me, { club = null, rulesets, chosenId = null, onChoose = () => {} }) {
    Object.assign(this, { me, club, chosenId, onChoose });
    [this.tabs, this.about, this.find, this.board, this.more] = [buttonRow(), stack(), stack(), h("div"), stack()];
    const creating = isAdminOf(club) && folded(t("pool.new"), newPoolForm(rulesets, club.id, (pool) => this.choose(pool.id)));
    this.element = h("section", { class: "panel pools" }, club && h("h2", {}, t("club.leaderboard")), this.tabs, this.about, this.find, this.board, this.more, creating);
  }

  leadersOf({ id }) {
    if (!this.lists.has(id)) this.lists.set(id, leadersList(id, this.me, t("pool.empty")));
    return this.lists.get(id);
  }

  async choose(id) {
    this.chosenId = id;
    await this.refresh();
    this.onChoose(this.chosen);
  }

  /** Prefers what the visitor played last, then most; then a season that is on; and never an empty board to a full one. */
  async likeliest(pools) {
    const { me } = this;
    const last = (me && recallOwn(me).played) ?? {};
    const merits = async (pool) => {
      const leaders = await this.leadersOf(pool).refresh();
      const games = (leaders.find(({ player_id }) => player_id === me?.id) ?? me?.ratings?.[pool.id])?.games ?? 0;
      return [pool.id === last.pool_id, pool.ruleset === last.ruleset, games, !pool.built_in && pool.status === "open", leaders.length > 0];
    };
    const all = await Promise.all(pools.map(async (pool) => [pool, await merits(pool)]));
    return all.sort(([, one], [, other]) => other.map((merit, at) => merit - one[at]).find(Boolean) ?? 0)[0][0];
  }

  /** Returns the milliseconds until the season that is shown begins or ends, which it may do with no notice. */
  get timeToChange() {
    const left = [this.chosen.starts_at, this.chosen.ends_at].map((at) => Date.parse(at) - serverNow());
    return Math.min(...left.filter((ms) => ms > 0));
  }

  /** Names the topics of the pools that the visitor can reach with one click. */
  get topics() {
    return [this.chosen, ...this.tabbed].map(({ id }) => `pool:${id}`);
  }

  /** A pool that is asked for by `wantedId` must exist. */
  async refresh(wantedId) {
    const pools = await getAll("/pools", { club_id: this.club?.id });
    if (wantedId && !pools.some(({ id }) => id === wantedId)) throw new Problem({ status: 404, code: "not_found" });
    const live = pools.filter(({ status }) => status !== "ended");
    const tabbed = live.filter(({ built_in }, at) => built_in || at < MOST_SEASON_TABS);
    const likeliest = !pools.some(({ id }) => id === this.chosenId) && (await this.likeliest(tabbed));
    const chosen = (this.chosen = pools.find(({ id }) => id === this.chosenId) ?? likeliest);
    this.chosenId = chosen.id;
    this.tabbed = tabbed;
    const leaders = this.leadersOf(chosen);
    await leaders.refresh();
    if (chosen !== this.chosen) return;
    redraw(this.tabs, [chosen.id, pools.map(({ id, name, status }) => [id, name, status])], () => this.drawTabs(tabbed, pools));
    const { waiting: _, playing: __, ...settings } = chosen;
    redraw(this.about, chosen, () => facts(chosen));
    redraw(this.board, chosen.id, () => leaders.element);
    redraw(this.find, settings, () => this.findButton(chosen));
    redraw(this.more, settings, () => [houseRules(chosen), this.adminButtons(chosen)]);
  }

  drawTabs(tabbed, pools) {
    const tab = (pool) => button(null, poolName(pool), () => this.choose(pool.id), { "aria-current": pool === this.chosen && "true" });
    const others = pools.filter((pool) => !tabbed.includes(pool)).map(({ id, name }) => [id, name]);
    const attributes = { "aria-label": t("pool.others"), "data-key": "others", onchange: ({ target }) => target.value && this.choose(target.value) };
    return [tabbed.map(tab), others.length > 0 && select(attributes, [["", t("pool.others")], ...others], this.chosenId)];
  }

  findButton(pool) {
    const { me, club } = this;
    const isWelcome = me && !club?.suspended && { anyone: me.kind, humans: "human", bots: "bot" }[pool.players] === me.kind;
    const find = async () => goTo({ game: await joinQueue({ pool_id: pool.id }) });
    return isWelcome && pool.status === "open" && button("play", t(club ? "club.find_game" : "home.matchmaking"), find, { class: "primary" });
  }

  adminButtons(pool) {
    return isAdminOf(this.club) && !pool.built_in && buttonRow(adminButtons(pool, (changed) => this.choose(changed?.id ?? null)));
  }
}
