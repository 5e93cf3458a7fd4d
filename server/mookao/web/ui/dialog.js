// A question that needs an answer before anything else.

import { t } from "../text/i18n.js";
import { button } from "./buttons.js";
import { h } from "./dom.js";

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

export const areYouSure = (question, yes) =>
  ask(question, (answer) =>
    h(
      "div",
      { class: "buttons" },
      button("tick", yes, () => answer(true), { class: "danger" }),
      button("back", t("never_mind"), () => answer(null)),
    ),
  );
