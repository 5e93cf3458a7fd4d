// Everybody's links at once, on paper or in a file. A list with some missing never passes for the whole.

import { language, listOf, t } from "../text/i18n.js";
import { personName } from "../text/names.js";
import { button } from "../ui/buttons.js";
import { askWhich } from "../ui/dialog.js";
import { buttonRow, h } from "../ui/dom.js";
import { download } from "../ui/fields.js";
import { printSlips } from "../ui/slips.js";

// As in the server's own CSV, a formula is also sought after a separator, where a spreadsheet might start a cell.
const FORMULA = /(^|[,;\t])(?=[ "]*[=+\-@＝＋－＠])/g;
const MOST_NAMED = 12;

const share = ({ known, missing }) => ({ count: known.length, all: known.length + missing.length });

function save({ known, missing }) {
  const columns = ["name", "link", ...(known.some(({ external_id }) => external_id) ? ["external_id"] : [])];
  const cell = (text) => `"${(text ?? "").replace(FORMULA, "$1'").replaceAll('"', '""')}"`;
  const rows = [columns, ...known.map((person) => columns.map((column) => person[column]))];
  const lines = rows.map((row) => `${row.map(cell).join(language === "pl" ? ";" : ",")}\r\n`);
  const part = missing.length ? `-${known.length}-of-${known.length + missing.length}` : "";
  download(`join-links${part}.csv`, new Blob(["\ufeff", ...lines], { type: "text/csv" }));
}

/** Resolves with the people to make new links for, or null. */
function askAboutMissing({ known, missing }) {
  const absent = missing.filter(({ last_seen_at }) => !last_seen_at);
  const signedIn = missing.length - absent.length;
  const names = missing.length <= MOST_NAMED && t("links.missing", { names: listOf(missing.map(personName)) });
  return askWhich(t("links.only_some", share({ known, missing })), [names, t("links.renewing"), signedIn > 0 && t("links.signed_in", { count: signedIn })], [
    signedIn > 0 && absent.length > 0 && ["again", t("links.renew_absent", { count: absent.length }), absent, "primary"],
    ["again", t("links.renew_all", { count: missing.length }), missing, "danger"],
    known.length > 0 && ["tick", t("links.just_these", { count: known.length }), []],
  ]);
}

/** `people` are as the page shows them. `refresh()` brings it up to date. */
export function handOut(links, people, refresh) {
  const giving = (give) => async () => {
    let sorted = links.sort(await links.readPeople());
    if (sorted.missing.length) {
      const renewed = await askAboutMissing(sorted);
      if (!renewed) return;
      await links.renew(renewed);
      sorted = links.sort(await links.readPeople());
      await refresh();
    }
    give(sorted);
  };
  const sorted = links.sort(people);
  return share(sorted).all > 0 && [
    sorted.missing.length > 0 && h("p", { class: "warning" }, t("links.only_some", share(sorted)), " ", t("links.can_renew")),
    buttonRow(
      button("print", t("organiser.print"), giving(({ known }) => printSlips(known, links.title))),
      button("save", t("organiser.save"), giving(save)),
    ),
  ];
}

/** What `handOut` shows depends on this alone. */
export const handOutState = (links, people) => share(links.sort(people));
