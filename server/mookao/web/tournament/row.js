// A tournament in a list.

import { t } from "../text/i18n.js";
import { gameTitle } from "../text/names.js";
import { rowLink } from "../ui/lists.js";
import { whenItIs } from "./schedule.js";

export function tournamentRow(tournament) {
  const { id, name, ruleset, format, status, check_in_open } = tournament;
  const about = [whenItIs(tournament), gameTitle(ruleset), t(`format.${format}`)].join(" · ");
  return rowLink({ tournament: id }, null, name, about, ...(check_in_open ? ["due", t("schedule.check_in_open")] : [status, t(`tournament_status.${status}`)]));
}
