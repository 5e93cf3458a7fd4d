// Entering a whole roster: a file or pasted names, a preview by dry run, and then for real.

import { Problem, post } from "../client/http.js";
import { language, phrase, t } from "../text/i18n.js";
import { button, form, once, submitButton } from "../ui/buttons.js";
import { fill, h } from "../ui/dom.js";
import { field } from "../ui/fields.js";

const MOST_ROWS_NAMED = 10;

function refusal({ reason, rows = [], detail }) {
  if (reason === "ambiguous_column") return h("p", { class: "refusal" }, t("roster_reason.ambiguous_column"));
  if (language === "en") return h("p", { class: "refusal" }, detail);
  const where = rows.length > 0 && ` ${t("roster.rows", { rows: rows.slice(0, MOST_ROWS_NAMED).join(", ") })}`;
  return [h("p", { class: "refusal" }, t(`roster_reason.${reason}`), where), h("small", { lang: "en" }, detail)];
}

/** `onEntered(entrants)` gets them with their tokens. */
export function rosterForm(tournamentId, onEntered) {
  const path = `/tournaments/${tournamentId}/roster`;
  const outcome = h("div", { class: "preview", role: "status" });

  async function preview(content, column) {
    fill(outcome);
    try {
      const { items } = await post(path, content, { dry_run: true, column });
      const enter = async () => {
        const entered = await post(path, content, { column });
        element.reset();
        fill(outcome, h("p", {}, t("roster.entered", { count: entered.items.length })));
        await onEntered(entered.items);
      };
      fill(
        outcome,
        h("ol", { tabindex: 0, "aria-label": t("roster.preview") }, items.map(({ name }) => h("li", {}, h("bdi", {}, name)))),
        button("tick", t("roster.enter", { count: items.length }), enter, { class: "primary" }),
      );
    } catch (problem) {
      if (!(problem instanceof Problem && phrase(`roster_reason.${problem.reason}`))) throw problem;
      const choice = ([value, heading]) => button(null, heading || t("roster.column", { column: value }), () => preview(content, value));
      fill(outcome, refusal(problem), h("div", { class: "buttons" }, Object.entries(problem.columns ?? {}).map(choice)));
    }
  }

  // Hidden, because its own button speaks the browser's language and not the page's.
  const file = h("input", { type: "file", accept: ".csv,.tsv,.txt,.xlsx", hidden: true });
  // A copy, so that what is entered is what was previewed. Emptied, so that a mended file can be chosen again.
  file.addEventListener("change", () =>
    once(file, async () => {
      const content = new Blob([await file.files[0].arrayBuffer()]);
      file.value = "";
      await preview(content);
    }),
  );
  const names = h("textarea", { rows: 3, required: true, oninput: () => fill(outcome) });
  const element = form(
    { class: "seat-form" },
    () => preview(new Blob([names.value])),
    button("put", t("roster.file"), () => file.click()),
    file,
    field(t("roster.paste"), names),
    submitButton("eye", t("roster.preview"), ""),
    outcome,
  );
  return element;
}
