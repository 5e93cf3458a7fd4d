// The list of a club's members.

import { dateAndTime, language, t } from "../text/i18n.js";
import { personName } from "../text/names.js";
import { iconButton } from "../ui/buttons.js";
import { fill, h, redraw } from "../ui/dom.js";

const MOST_WITHOUT_SEARCH = 12;

const alphabet = new Intl.Collator(language);
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("ł", "l");

export class Members {
  /** An admin's list has `manage(member)`. */
  constructor(me, manage) {
    Object.assign(this, { me, manage });
    this.title = h("h2");
    this.search = h("input", { type: "search", placeholder: t("members.search"), "aria-label": t("members.search"), oninput: () => this.draw() });
    this.list = h("ul", { class: "rows entrants members", tabindex: 0, "aria-label": t("members.list") });
    this.element = h("section", { class: "panel" }, this.title, this.search, this.list);
  }

  update(members) {
    this.members = members.map(({ last_seen_at, ...member }) => ({ ...member, hasCome: Boolean(last_seen_at) }));
    this.members.sort((one, other) => (other.role === "admin") - (one.role === "admin") || alphabet.compare(one.name, other.name));
    this.search.hidden = members.length <= MOST_WITHOUT_SEARCH && !this.search.value;
    fill(this.title, t("members.title", { count: members.length }));
    this.draw();
  }

  draw() {
    const wanted = plain(this.search.value.trim());
    const found = this.members.filter(({ name, external_id }) => plain(`${name} ${external_id ?? ""}`).includes(wanted));
    redraw(this.list, found, () => (found.length ? found.map((member) => this.row(member)) : h("li", {}, t("members.none_found"))));
  }

  row(member) {
    const { player_id, name, external_id, role, suspended, hasCome, submissions_close_at: deadline } = member;
    const tag = (kind, text) => h("span", { class: `tag ${kind}` }, text);
    return h(
      "li",
      {},
      h(
        "div",
        { class: "person" },
        h("span", { class: "who" }, h("bdi", { title: name }, name), player_id === this.me.id && h("small", {}, t("seat.you"))),
        external_id && h("small", {}, external_id),
        deadline && h("small", {}, t("members.deadline", { when: dateAndTime(deadline, "medium") })),
        role === "admin" && tag("waiting", t("members.admin")),
        suspended && tag("suspended", t("members.suspended")),
        this.manage && hasCome && role !== "admin" && tag("active", t("organiser.here")),
      ),
      this.manage && iconButton("pencil", t("members.manage", { name: personName(member) }), () => this.manage(member), player_id),
    );
  }
}
