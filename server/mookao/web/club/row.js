// The visitor's clubs in a list.

import { t } from "../text/i18n.js";
import { rowLink, rowList } from "../ui/lists.js";

function row({ id, name, member_count: count, role, suspended }) {
  const [kind, standing] = suspended ? ["suspended", "suspended"] : [role === "admin" ? "waiting" : "", role];
  return rowLink({ club: id }, null, name, t("members.title", { count }), kind, t(`members.${standing}`));
}

export const clubRows = (clubs) => rowList([...clubs].sort((one, other) => one.name.localeCompare(other.name)).map(row));
