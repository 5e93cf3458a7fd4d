// Each entrant's score against each other. Columns go by the rows' numbers.

import { decimal, t } from "../text/i18n.js";
import { entrantName } from "../tournament/standings.js";
import { h, spoken } from "../ui/dom.js";

const keyOf = (entrant) => entrant.player_id ?? entrant.bot;

function line(row, index, rows, me) {
  const against = new Map(row.opponents.map((opponent) => [keyOf(opponent), opponent]));
  const cell = (other) => {
    const met = against.get(keyOf(other));
    if (!met) return h("td", { class: other === row ? "self" : null });
    const title = `${row.name} – ${other.name} · ${t("ladder.games", { count: decimal(met.games) })}`;
    return h("td", { class: met.score < 0.5 ? "behind" : "ahead", "--lead": Math.abs(met.score - 0.5), title }, decimal(met.score * 100));
  };
  const name = h("th", { scope: "row" }, h("span", { class: "who" }, h("small", {}, index + 1), h("bdi", {}, row.name)));
  return h("tr", { class: row.player_id === me.id ? "mine" : null }, name, rows.map(cell));
}

export function crosstable(entrants, me) {
  const rows = entrants.map((entrant) => ({ ...entrant, name: entrantName(entrant) }));
  const headings = rows.map(({ name }, index) => h("th", { scope: "col", title: name }, index + 1, spoken(` ${name}`)));
  return h(
    "div",
    { class: "crosstable", role: "region", tabindex: 0, "aria-label": t("ladder.crosstable"), "--rows": rows.length },
    h(
      "table",
      {},
      h("thead", {}, h("tr", {}, h("th", { scope: "col" }, t("standings.name")), headings)),
      h("tbody", {}, rows.map((row, index) => line(row, index, rows, me))),
    ),
  );
}
