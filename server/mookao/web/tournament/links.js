// Join links to hand out. The server shows a token once, so the browser that asked for it keeps it.

import { cowFace } from "../art/cow.js";
import { qrCode } from "../art/qr.js";
import { post } from "../client/http.js";
import { linkToShare } from "../client/links.js";
import { currentToken, recall, remember } from "../client/session.js";
import { language, t } from "../text/i18n.js";
import { button } from "../ui/buttons.js";
import { areYouSure, ask } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { download, linkToCopy } from "../ui/fields.js";

// As in the server's own CSV: also after a separator, where a spreadsheet might start a cell.
const FORMULA = /(^|[,;\t])(?=[ "]*[=+\-@＝＋－＠])/g;

export class JoinLinks {
  /** A member's token serves the club and all its tournaments, so it is kept with the club's. */
  static ofTournament({ id, name, club_id }) {
    return new JoinLinks(name, { tournament: id }, club_id ?? id, club_id ? "player_id" : "id");
  }

  static ofClub({ id, name }) {
    return new JoinLinks(name, { club: id }, id, "player_id");
  }

  /** The links lead to `page`. Tokens are kept under `ownerId`, each by its person's `key`. */
  constructor(title, page, ownerId, key) {
    Object.assign(this, { title, page, key, tokensName: `tokens.${ownerId}`, datesName: `token-dates.${ownerId}` });
  }

  get tokens() {
    return recall(this.tokensName) ?? {};
  }

  /** Takes new entrants or members, with their `token`. */
  keep(people) {
    const fresh = people.filter(({ token }) => token);
    const add = (name, field) =>
      remember(name, { ...recall(name), ...Object.fromEntries(fresh.map((person) => [person[this.key], person[field]])) });
    add(this.tokensName, "token");
    add(this.datesName, "token_replaced_at");
  }

  /** Another admin, or the member itself, may have replaced a token since it was kept here. */
  dropReplaced(members) {
    const [{ tokens }, dates] = [this, recall(this.datesName) ?? {}];
    const dead = members.filter(({ player_id: id, token_replaced_at: at }) => id in tokens && at && at > (dates[id] ?? ""));
    for (const { player_id } of dead) delete tokens[player_id];
    if (dead.length) remember(this.tokensName, tokens);
  }

  forget() {
    remember(this.tokensName, null);
    remember(this.datesName, null);
  }

  /** Those of the people whose link is known here, each with its `link`. */
  of(people) {
    const { tokens, key, page } = this;
    const known = people.filter((person) => person[key] in tokens);
    return known.map((person) => ({ ...person, link: linkToShare(page, { token: tokens[person[key]] }) }));
  }

  save(people) {
    const linked = this.of(people);
    const columns = ["name", "link", ...(linked.some(({ external_id }) => external_id) ? ["external_id"] : [])];
    const cell = (text) => `"${(text ?? "").replace(FORMULA, "$1'").replaceAll('"', '""')}"`;
    const rows = [columns, ...linked.map((person) => columns.map((column) => person[column]))];
    const lines = rows.map((row) => `${row.map(cell).join(language === "pl" ? ";" : ",")}\r\n`);
    download("join-links.csv", new Blob(["\ufeff", ...lines], { type: "text/csv" }));
  }

  /** A slip for each, to cut out and scan. */
  print(people) {
    const slip = ({ name, link }) =>
      h("div", { class: "slip" }, qrCode(link), h("div", {}, cowFace(), h("strong", {}, name), h("p", {}, this.title), h("small", {}, link)));
    const sheet = document.body.appendChild(h("div", { class: "slips" }, this.of(people).map(slip)));
    addEventListener("afterprint", () => sheet.remove(), { once: true });
    window.print();
  }

  /** `everyone()` gives the people as they are at the click. */
  buttons(everyone) {
    return [
      button("print", t("organiser.print"), () => this.print(everyone())),
      button("save", t("organiser.save"), () => this.save(everyone())),
    ];
  }

  /** Shows one person's link, and offers a new one. */
  async show(person) {
    const name = person.name ?? t("seat.erased");
    const [known] = this.of([person]);
    if (known && !(await showLink(name, t("organiser.link_about"), known.link, t("organiser.renew")))) return;
    if (!(await areYouSure(t("organiser.renew_sure", { name }), t("organiser.renew")))) return;
    try {
      const { token, token_replaced_at } = await post(`/players/${person.player_id}/token`);
      this.keep([{ ...person, token, token_replaced_at }]);
    } catch (problem) {
      if (problem.code !== "forbidden") throw problem;
      return ask(name, () => h("p", {}, t("organiser.no_link")));
    }
    await this.show(person);
  }
}

/** Resolves with true if the `offer` under the link is taken. */
export const showLink = (title, about, link, offer) =>
  ask(title, (answer) =>
    h(
      "div",
      { class: "seat-form" },
      h("p", {}, about),
      qrCode(link),
      linkToCopy(t("organiser.link"), link),
      offer && button("again", offer, () => answer(true), { class: "plain" }),
    ),
  );

export const ownLinkButton = (page) =>
  button("link", t("organiser.own_link"), () =>
    showLink(t("organiser.own_link"), t("organiser.own_link_about"), linkToShare(page, { token: currentToken() })),
  );
