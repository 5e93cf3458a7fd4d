// Join links to hand out. The server shows a token once, so the organiser's browser keeps them until the end.

import { cowFace } from "../art/cow.js";
import { qrCode } from "../art/qr.js";
import { linkToShare } from "../client/links.js";
import { recall, remember } from "../client/session.js";
import { language, t } from "../text/i18n.js";
import { button } from "../ui/buttons.js";
import { ask } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { download, linkToCopy } from "../ui/fields.js";

// As in the server's own CSV: also after a separator, where a spreadsheet might start a cell.
const FORMULA = /(^|[,;\t])(?=[ "]*[=+\-@＝＋－＠])/g;

export class JoinLinks {
  constructor(tournament) {
    this.tournament = tournament;
    this.name = `tokens.${tournament.id}`;
  }

  get tokens() {
    return recall(this.name) ?? {};
  }

  /** Takes new entrants, with their `id` and `token`. */
  keep(entrants) {
    const fresh = entrants.filter(({ token }) => token).map(({ id, token }) => [id, token]);
    remember(this.name, { ...this.tokens, ...Object.fromEntries(fresh) });
  }

  forget() {
    remember(this.name, null);
  }

  /** Those of the entrants whose link is known here, each with its `link`. */
  of(entrants) {
    const { tokens } = this;
    const link = ({ id }) => linkToShare({ tournament: this.tournament.id }, { token: tokens[id] });
    return entrants.filter(({ id }) => id in tokens).map((entrant) => ({ ...entrant, link: link(entrant) }));
  }

  save(entrants) {
    const cell = (text) => `"${(text ?? "").replace(FORMULA, "$1'").replaceAll('"', '""')}"`;
    const rows = [["name", "link"], ...this.of(entrants).map(({ name, link }) => [name, link])];
    const lines = rows.map((row) => `${row.map(cell).join(language === "pl" ? ";" : ",")}\r\n`);
    download("join-links.csv", new Blob(["\ufeff", ...lines], { type: "text/csv" }));
  }

  /** A slip for each entrant, to cut out and scan. */
  print(entrants) {
    const slip = ({ name, link }) =>
      h("div", { class: "slip" }, qrCode(link), h("div", {}, cowFace(), h("strong", {}, name), h("p", {}, this.tournament.name), h("small", {}, link)));
    const sheet = document.body.appendChild(h("div", { class: "slips" }, this.of(entrants).map(slip)));
    addEventListener("afterprint", () => sheet.remove(), { once: true });
    window.print();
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
