// A tournament in a list.

import { t } from "../text/i18n.js";
import { gameTitle } from "../text/names.js";
import { rowLink } from "../ui/lists.js";

export const tournamentRow = ({ id, name, ruleset, format, status }) =>
  rowLink({ tournament: id }, null, name, `${gameTitle(ruleset)} · ${t(`format.${format}`)}`, status, t(`tournament_status.${status}`));
