// A question that needs an answer before anything else.

import { Problem, patch } from "../client/http.js";
import { t } from "../text/i18n.js";
import { button, form, submitButton } from "./buttons.js";
import { buttonRow, fill, h, stack } from "./dom.js";
import { field, nameInput } from "./fields.js";
import { explain } from "./notices.js";

/** `build(answer)` gives the content. Resolves with what is passed to `answer`, or null if it is dismissed. */
export function ask(title, build) {
  return new Promise((resolve) => {
    const dialog = h("dialog", { class: "panel", "aria-label": title });
    const answer = (value) => {
      resolve(value);
      dialog.close();
      dialog.remove(); // now, since the event comes only with the next frame
    };
    const close = button("cross", null, () => answer(null), { class: "round", "aria-label": t("close") });
    dialog.append(h("header", {}, h("h2", {}, title), close), build(answer));
    dialog.addEventListener("close", () => answer(null));
    document.body.append(dialog);
    dialog.showModal();
  });
}

/** `choices` is a list of `[picture, words, value, look]`. Resolves with the chosen value, or null. */
export const askWhich = (question, about, choices) =>
  ask(question, (answer) => {
    const choice = ([picture, words, value, look]) => button(picture, words, () => answer(value), { class: look });
    const buttons = buttonRow(choices.filter(Boolean).map(choice), button("back", t("never_mind"), () => answer(null)));
    return stack([about].flat().map((words) => words && h("p", {}, words)), buttons);
  });

/** Shows a menu, and does the work that is chosen. `actions` is a list of `[picture, words, work]`. */
export async function offerActions(title, actions, note) {
  const chosen = await ask(title, (answer) =>
    stack(actions.filter(Boolean).map(([picture, words, work]) => button(picture, words, () => answer(work))), note),
  );
  await chosen?.();
}

export const areYouSure = (question, yes, consequences) => askWhich(question, consequences, [["tick", yes, true, "danger"]]);

/** Resolves with the result of `work(form.elements)`. A refusal shows in the dialog, which keeps what was typed. */
export const askInForm = (title, fields, yes, work) =>
  ask(title, (answer) => {
    const refusal = h("div", { class: "refusal", role: "alert" });
    const submit = async ({ elements }) => {
      try {
        answer(await work(elements));
      } catch (problem) {
        if (!(problem instanceof Problem)) throw problem;
        fill(refusal, explain(problem));
      }
    };
    return form({ class: "seat-form" }, submit, fields, refusal, submitButton("tick", yes));
  });

/** Asks for a new name, and gives it to whatever the API has at `path`. */
export const askToRename = (title, label, oldName, path, hint) =>
  askInForm(title, field(label, nameInput(oldName), hint), t("save"), ({ name }) => patch(path, { name: name.value.trim() }));
