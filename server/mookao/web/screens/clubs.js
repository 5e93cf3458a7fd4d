// /?clubs: the visitor's clubs, and a new one.

import { getAll, post } from "../client/http.js";
import { goTo } from "../client/links.js";
import { signIn } from "../client/player.js";
import { clubRows } from "../club/row.js";
import { playerNameField } from "../player/name.js";
import { t } from "../text/i18n.js";
import { form, submitButton } from "../ui/buttons.js";
import { fill, h } from "../ui/dom.js";
import { field, nameInput } from "../ui/fields.js";
import { setTitle } from "../ui/header.js";
import { listPanel } from "../ui/lists.js";
import { listsPage } from "../ui/pages.js";

function newClubForm(me) {
  if (me?.club_id || me?.organiser_id) return h("p", { class: "panel" }, t("clubs.cannot_create"));
  const create = async ({ elements }) => {
    await signIn(elements);
    const club = await post("/clubs", { name: elements.title.value.trim() });
    await goTo({ club: club.id });
  };
  return form(
    { class: "panel" },
    create,
    h("h2", {}, t("clubs.new")),
    field(t("clubs.name"), nameInput(null, { name: "title", placeholder: t("clubs.name_example") })),
    playerNameField(me),
    submitButton("people", t("tournaments.create"), "primary big"),
  );
}

export async function show(main, me) {
  const clubs = me ? await getAll("/clubs") : [];
  setTitle(t("nav.clubs"));
  const mine = listPanel(t("clubs.mine"), clubRows(clubs));
  fill(main, listsPage(t("nav.clubs"), t("clubs.about"), mine, h("div", { class: "column" }, newClubForm(me))));
}
