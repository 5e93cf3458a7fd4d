// Labelled inputs.

import { icon } from "../art/icons.js";
import { publicUrl } from "../client/place.js";
import { t } from "../text/i18n.js";
import { button } from "./buttons.js";
import { fill, h } from "./dom.js";

export const field = (text, input, hint) =>
  h("label", { class: "field" }, h("span", {}, text), input, hint && h("small", {}, hint));

export const checkbox = (text, attributes) =>
  h("label", { class: "check" }, h("input", { type: "checkbox", ...attributes }), h("span", {}, text));

/** `choices` is a list of `[value, text]`. */
export const select = (attributes, choices, chosen) =>
  h("select", attributes, choices.map(([value, text]) => h("option", { value, selected: value === chosen }, text)));

/** An input whose `value` is null may be left empty, and the server then chooses. */
export const numberInput = (name, value, min, max) =>
  h("input", { type: "number", inputmode: "numeric", name, value, min, max, required: value != null, placeholder: value === null && t("automatic") });

export const nameInput = (value, attributes) =>
  h("input", { name: "name", value, required: true, maxlength: 64, pattern: ".*\\S.*", ...attributes });

/** This field takes any time, down to the tenth of a second that bots may be given. */
export const turnSecondsField = (chosen, longest) =>
  field(t("turn_seconds"), h("input", { type: "number", name: "turn_seconds", value: chosen, min: 0.1, max: longest, step: "any", required: true }));

/** Puts a number between a minus and a plus. The input sends "input" however it is changed. */
export function stepper(picture, text, input) {
  const step = (name, by) => {
    const change = () => {
      input.stepUp(by);
      input.dispatchEvent(new Event("input", { bubbles: true }));
    };
    return button(name, null, change, { class: "round", "aria-label": `${text}: ${t(name)}`, "data-repeats": true });
  };
  input.setAttribute("aria-label", text);
  return h(
    "div",
    { class: "stepper" },
    h("span", { class: "stepper-title" }, picture, text),
    h("span", { class: "stepper-keys" }, step("minus", -1), input, step("plus", 1)),
  );
}

/** `select()` selects `text` on the page. */
export function copyButton(text, select, onCopied = () => {}) {
  const copy = button("link", t("copy"), async () => {
    select();
    // The clipboard API is missing over plain HTTP, and may be refused.
    const copied = await navigator.clipboard?.writeText(text).then(() => true, () => false);
    if (!copied && !document.execCommand("copy")) return;
    fill(copy, icon("tick"), h("span", { role: "status" }, t("copied")));
    onCopied();
  });
  return copy;
}

/** Shows a link or a code to pass on, with a button that copies it. */
export function linkToCopy(text, link, onCopied) {
  const input = h("input", { readonly: true, value: link, "aria-label": text, onfocus: () => input.select() });
  return h("div", { class: "link-to-copy" }, input, copyButton(link, () => input.select(), onCopied));
}

/** A link to a loopback address leads nowhere on other devices. */
export const loopbackWarning = () =>
  /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(publicUrl).hostname) && h("small", {}, t("only_this_computer"));

export function download(name, content) {
  const href = URL.createObjectURL(content);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export const downloadJson = (name, document) =>
  download(name, new Blob([JSON.stringify(document)], { type: "application/json" }));

/** This input takes a day and a time by the visitor's clock. `readDeadline` gives what the API takes. */
export function deadlineInput(name, timestamp) {
  const moment = timestamp && new Date(timestamp);
  const value = moment && new Date(moment - moment.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
  return h("input", { type: "datetime-local", name, value, max: "8999-01-01T00:00" });
}

export const readDeadline = ({ value }) => value && new Date(value).toISOString();

/** A time that has passed would be refused, so one that wasn't touched is null, which the API takes as not sent. */
export const changedDeadline = (input) => (input.value === input.defaultValue ? null : readDeadline(input));
