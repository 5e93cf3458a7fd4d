// Join links to hand out. The server shows a token once, so it is kept with the player who asked for it.

import { qrCode } from "../art/qr.js";
import { getAll, post } from "../client/http.js";
import { linkToShare } from "../client/links.js";
import { recallOwn, rememberOwn } from "../client/session.js";
import { recall, remember } from "../client/storage.js";
import { t } from "../text/i18n.js";
import { personName } from "../text/names.js";
import { button } from "../ui/buttons.js";
import { areYouSure, ask } from "../ui/dialog.js";
import { h, stack } from "../ui/dom.js";
import { linkToCopy } from "../ui/fields.js";

const RENEWED_AT_ONCE = 4;

export class JoinLinks {
  /** A member's token serves the club and all its tournaments, so it is kept with the club's. */
  static ofTournament({ id, name, club_id, organiser_id }, me) {
    const getsLink = ({ player_id, made_by, status }) => made_by === (club_id ?? organiser_id) && player_id !== me.id && status !== "withdrawn";
    const list = { path: `/tournaments/${id}/entrants`, key: club_id ? "player_id" : "id", getsLink };
    return new JoinLinks(name, { tournament: id }, club_id ?? id, me, list);
  }

  static ofClub({ id, name }, me) {
    const getsLink = ({ player_id, made_for_club }) => made_for_club && player_id !== me.id;
    return new JoinLinks(name, { club: id }, id, me, { path: `/clubs/${id}/members`, key: "player_id", getsLink });
  }

  /** The links lead to `page`. Tokens are kept under `ownerId`, each by its person's `key`. `path` lists the people. */
  constructor(title, page, ownerId, me, { path, key, getsLink }) {
    Object.assign(this, { title, page, me, path, key, getsLink, name: `links.${ownerId}` });
    // Release 1.1.0 kept them for the whole browser, where signing out would leave them behind.
    const [tokens, dates] = ["tokens", "token-dates"].map((what) => recall(`${what}.${ownerId}`));
    if (tokens) this.store(Object.entries(tokens).map(([id, token]) => ({ [key]: id, token, token_replaced_at: dates?.[id] })));
    for (const what of ["tokens", "token-dates"]) remember(`${what}.${ownerId}`, null);
  }

  /** Has `{token, token_replaced_at}` by each person's key. */
  get kept() {
    return recallOwn(this.me)[this.name] ?? {};
  }

  /** Takes entrants or members as they were added. The one answer that held a new player's token may have been lost. */
  async keep(people) {
    this.store(people.filter(({ token }) => token));
    await this.renew(people.filter(({ token, is_new_player }) => is_new_player && !token));
  }

  store(people) {
    const more = people.map(({ [this.key]: id, token, token_replaced_at }) => [id, { token, token_replaced_at }]);
    rememberOwn(this.me, { [this.name]: { ...this.kept, ...Object.fromEntries(more) } });
  }

  /** Makes new links for these people. Their old ones stop working. */
  async renew(people) {
    const left = [...people];
    const work = async () => {
      for (let person; (person = left.pop()); ) {
        const { token, token_replaced_at } = await post(`/players/${person.player_id}/token`);
        if (token) this.store([{ ...person, token, token_replaced_at }]);
        else left.push(person); // that answer was lost too
      }
    };
    await Promise.all(Array.from({ length: RENEWED_AT_ONCE }, work));
  }

  forget() {
    if (this.name in recallOwn(this.me)) rememberOwn(this.me, { [this.name]: undefined });
  }

  /** Returns the people for whom this browser has a link that still works, each with its `link`. */
  of(people) {
    const { key, page, kept } = this;
    // Another computer, or the player, may have replaced a token since it was kept here.
    const works = (person) => person[key] in kept && person.name !== null && (person.token_replaced_at ?? "") <= (kept[person[key]].token_replaced_at ?? "");
    return people.filter(works).map((person) => ({ ...person, link: linkToShare(page, { token: kept[person[key]].token }) }));
  }

  /** Divides those who are meant to have a link into `{known, missing}`. */
  sort(people) {
    const due = people.filter(this.getsLink);
    const known = this.of(due);
    const isKnown = new Set(known.map(({ player_id }) => player_id));
    return { known, missing: due.filter(({ player_id }) => !isKnown.has(player_id)) };
  }

  /** Reads the people as they are now, and not as the page last showed them. */
  readPeople() {
    return getAll(this.path);
  }

  /** Shows one person's link, and offers a new one. */
  async show({ player_id }) {
    const person = (await this.readPeople()).find((one) => one.player_id === player_id);
    if (!person) return;
    const [name, [known]] = [personName(person), this.of([person])];
    if (known && !(await showLink(name, t("organiser.link_about"), known.link, t("organiser.renew")))) return;
    if (!(await areYouSure(t("organiser.renew_sure", { name }), t("organiser.renew"), [!known && t("links.not_here"), t("organiser.renew_about")]))) return;
    await this.renew([person]);
    await this.show(person);
  }
}

/** Resolves with true if the `offer` under the link is taken. */
export const showLink = (title, about, link, offer) =>
  ask(title, (answer) =>
    stack(
      h("p", {}, about),
      qrCode(link),
      linkToCopy(t("organiser.link"), link),
      offer && button("again", offer, () => answer(true), { class: "plain" }),
    ),
  );
