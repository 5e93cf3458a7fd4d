// Leaving a club; and for an admin, renaming and deleting it.

import { remove } from "../client/http.js";
import { goTo } from "../client/links.js";
import { keyButton } from "../player/key.js";
import { t } from "../text/i18n.js";
import { button } from "../ui/buttons.js";
import { areYouSure, askToRename } from "../ui/dialog.js";
import { isAdminOf } from "./membership.js";

export function settingsButtons(club, me, links, refresh) {
  const path = `/clubs/${club.id}`;
  const parting = (what, target) => async () => {
    if (!(await areYouSure(t(`club.${what}_sure`, club), t(`club.${what}`), [t(`club.${what}_about`), what === "leave" && me.club_id === club.id && t("club.leave_made_for_club")]))) return;
    await remove(target);
    links.forget();
    await goTo({ clubs: "" });
  };
  const rename = () => askToRename(t("club.rename"), t("clubs.name"), club.name, path).then(refresh);
  return [
    keyButton(me, { club: club.id }),
    isAdminOf(club) && button("pencil", t("club.rename"), rename),
    button("back", t("club.leave"), parting("leave", `${path}/members/me`)),
    isAdminOf(club) && button("cross", t("club.delete"), parting("delete", path)),
  ];
}
