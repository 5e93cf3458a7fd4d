// A question that needs an answer before anything else.

import { Problem } from "../client/http.js";
import { t } from "../text/i18n.js";
import { button, form, submitButton } from "./buttons.js";
import { fill, h } from "./dom.js";
import { explain } from "./notices.js";

/** `build(answer)` gives the content. Resolves with what is passed to `answer`, or null if it is dismissed. */
export function ask(title, build) {
  return new Promise((resolve) => {
    const dialog = h("dialog", { class: "panel", "aria-label": title });
    const answer = (value) => {
      resolve(value);
      dialog.close();
    };
    const close = button("cross", null, () => answer(null), { class: "round", "aria-label": t("close") });
    dialog.append(h("header", {}, h("h2", {}, title), close), build(answer));
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(null);
    });
    document.body.append(dialog);
    dialog.showModal();
  });
}

/** `choices` is a list of `[picture, words, value, look]`. Resolves with the chosen value, or null. */
export const askWhich = (question, about, choices) =>
  ask(question, (answer) =>
    h(
      "div",
      { class: "seat-form" },
      [about].flat().map((words) => words && h("p", {}, words)),
      h(
        "div",
        { class: "buttons" },
        choices.filter(Boolean).map(([picture, words, value, look]) => button(picture, words, () => answer(value), { class: look })),
        button("back", t("never_mind"), () => answer(null)),
      ),
    ),
  );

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
