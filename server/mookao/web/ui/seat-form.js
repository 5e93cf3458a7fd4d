// Taking a seat: with a moo in MooKao, where the longest one starts, and with a plain button otherwise.

import { form, submitButton } from "./buttons.js";
import { h } from "./dom.js";
import { mooButton } from "./moo-button.js";

/** This button either submits its form, or checks the form's fields and calls `work(moo_ms)`. */
export function seatButton(ruleset, text, work) {
  if (ruleset !== "mookao") return submitButton("play", text, "primary big");
  const element = mooButton(text, work, () => element.form.reportValidity());
  // Without a submit button, Enter in a field does nothing.
  return [element, h("input", { type: "submit", hidden: true })];
}

/** Calls `work(form, moo_ms)`. */
export function seatForm(ruleset, text, work, ...fields) {
  const sit = seatButton(ruleset, text, (moo_ms) => work(element, moo_ms));
  const element = form({ class: "seat-form" }, work, fields, sit);
  return element;
}
