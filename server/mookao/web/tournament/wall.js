// A tournament on the projector: who has entered, or the standings beside this round's tables.

import { t } from "../text/i18n.js";
import { h, redraw } from "../ui/dom.js";
import { takesSelfEntry } from "./admission.js";
import { entryCode } from "./entry.js";
import { SelfPaging } from "./projector.js";
import { projectedTables } from "./rounds.js";
import { entered, entrantChips, projectedStanding, rankingRules } from "./standings.js";

export class Wall {
  standings = new SelfPaging(21);
  entrants = new SelfPaging(13);
  tables = new SelfPaging(14);
  element = h("div", { class: "wall" });

  update(tournament, standings, round) {
    const { id, club_id, started_at, ended_at, digest } = tournament;
    const [hasTables, hasCode] = [Boolean(round) && !ended_at, takesSelfEntry(tournament) && !club_id];
    redraw(this.element, [started_at, hasTables, hasCode, digest], () => [
      started_at ? this.standings.element : this.entrants.element,
      hasTables && this.tables.element,
      hasCode && entryCode(id),
      digest && h("small", { class: "digest" }, t("tournament.digest"), ": ", digest),
    ]);
    const field = entered(standings);
    if (started_at) this.standings.update(t("standings.title"), standings, () => standings.map(projectedStanding), rankingRules(standings));
    else this.entrants.update(t("tournament.entrants", { count: field.length }), [field, tournament.check_in_open], () => entrantChips(field, tournament));
    if (hasTables) this.tables.update(t("rounds.round", round), [round, field.map(({ name }) => name)], () => projectedTables(round, standings));
  }
}
