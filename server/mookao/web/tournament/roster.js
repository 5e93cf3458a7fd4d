// Adding a whole roster: a file or pasted names, a preview by dry run, and then for real.

import { Problem, post } from "../client/http.js";
import { phrase, t } from "../text/i18n.js";
import { button, form, once, submitButton } from "../ui/buttons.js";
import { buttonRow, fill, h } from "../ui/dom.js";
import { field } from "../ui/fields.js";
import { leftOut, newPeople, refusal } from "./roster-preview.js";
import { warningNotes } from "./warnings.js";

// Excel and Notepad usually save in these encodings. Each has the key of its words.
const ENCODINGS = { cp1250: "central", cp1252: "western", "iso8859-2": "iso", "utf-16": "unicode" };

/**
 * `onAdded(people)` gets them with their tokens. `words` has the phrases `enter` and `entered`. A tournament has `reinstate(entrantId)`.
 * Returns `{element, unfinished}`. `unfinished()` is null, or has the `count` and `add()` of a list that is ready.
 */
export function rosterForm(path, onAdded, { words = "roster", isInClub, reinstate }) {
  const outcome = h("div", { class: "preview", role: "status" });
  let unfinished = null;

  /** `upload` is `{content, column, id_column, encoding}`. */
  const send = ({ content, ...query }, dry_run) => post(path, content, { ...query, dry_run });

  async function add(upload) {
    const { items } = await send(upload);
    element.reset();
    unfinished = null;
    const done = items.length ? t(`${words}.entered`, { count: items.length }) : t("roster.saved");
    fill(outcome, h("p", {}, done, items.some(({ is_new_player }) => is_new_player) && ` ${t("roster.hand_out")}`));
    await onAdded(items);
  }

  /** Each column gets a button, which tries the upload again with it as `parameter`. */
  function choices(upload, parameter, columns) {
    const choice = (text, value) => button(null, text, () => preview({ ...upload, [parameter]: value }));
    return buttonRow(
      Object.entries(columns).map(([value, heading]) => choice(heading || t("roster.column", { column: value }), value)),
      parameter === "id_column" && choice(t("roster.no_ids"), ""),
    );
  }

  /** Each usual encoding gets a button. They stay beside the preview, since only the names show which is right. */
  function encodingButtons(upload) {
    const choice = ([encoding, key]) =>
      button(null, t(`roster_encoding.${key}`), () => preview({ content: upload.content, encoding }), {
        "aria-pressed": String(encoding === upload.encoding),
      });
    return buttonRow(Object.entries(ENCODINGS).map(choice));
  }

  function idButton(upload, columns, kept = upload.id_column) {
    const offer = () => fill(outcome, h("p", {}, t("roster.which_ids")), choices(upload, "id_column", columns));
    return Object.keys(columns).length > 0 && button("pencil", t(kept ? "roster.change_ids" : "roster.choose_ids"), offer);
  }

  function accepted(upload, { items, left_out, warnings, other_columns, id_column: kept }) {
    unfinished = items.length ? { count: items.length, add: () => add(upload) } : null;
    // Members who were added without an id get their row's.
    const mayGiveIds = isInClub && kept && left_out.some(({ reason }) => reason.startsWith("already_"));
    const letBack = ({ entrant_id }) => button("again", t("roster.reinstate"), () => reinstate(entrant_id).then(() => preview(upload)), { class: "plain" });
    const confirm = items.length ? t(`${words}.enter`, { count: items.length }) : mayGiveIds && t("roster.save_ids");
    return [
      newPeople(items),
      leftOut(left_out, letBack),
      warningNotes(warnings, isInClub),
      idButton(upload, other_columns, kept),
      confirm && button("tick", confirm, () => add(upload), { class: "primary" }),
    ];
  }

  function refused(upload, problem) {
    const { reason, columns = {}, other_columns } = problem;
    if (reason === "bad_encoding") return [refusal(problem), encodingButtons(upload)];
    if (other_columns) return [refusal(problem), idButton(upload, other_columns)];
    return [refusal(problem), choices(upload, reason === "bad_id_column" ? "id_column" : "column", columns)];
  }

  async function preview(upload) {
    fill(outcome);
    unfinished = {};
    const encodings = upload.encoding && [h("p", {}, t("roster.check_letters")), encodingButtons(upload)];
    try {
      fill(outcome, encodings, accepted(upload, await send(upload, true)));
    } catch (problem) {
      if (!(problem instanceof Problem && phrase(`roster_reason.${problem.reason}`))) throw problem;
      fill(outcome, problem.reason !== "bad_encoding" && encodings, refused(upload, problem));
    }
  }

  // The input is hidden, because its own button speaks the browser's language and not the page's.
  const file = h("input", { type: "file", accept: ".csv,.tsv,.txt,.xlsx,.xls,.ods", hidden: true });
  // The file is copied, so that what is entered is what was previewed. The input is emptied, so that a mended file can be chosen again.
  file.addEventListener("change", () =>
    once(file, async () => {
      const content = new Blob([await file.files[0].arrayBuffer()]);
      file.value = "";
      await preview({ content });
    }),
  );
  const onTyping = () => {
    fill(outcome);
    unfinished = names.value.trim() ? {} : null;
  };
  const names = h("textarea", { rows: 3, required: true, oninput: onTyping });
  const element = form(
    { class: "seat-form" },
    () => preview({ content: new Blob([names.value]) }),
    button("put", t("roster.file"), () => file.click()),
    file,
    field(t("roster.paste"), names),
    submitButton("eye", t("roster.preview"), ""),
    outcome,
  );
  return { element, unfinished: () => unfinished };
}
