// Buttons that do their job once, however they are hammered.

import { icon } from "../art/icons.js";
import { decimal, t } from "../text/i18n.js";
import { h } from "./dom.js";
import { clearNotice, complain } from "./notices.js";

const DOUBLE_TAP_MS = 350;
const DOUBLE_TAP_PIXELS = 16;

/** Runs `work` for an element unless it is still running, and shows any refusal. */
export async function once(element, work) {
  if (element.hasAttribute("aria-busy")) return;
  element.setAttribute("aria-busy", "true");
  clearNotice();
  try {
    await work();
  } catch (problem) {
    complain(problem);
  } finally {
    element.removeAttribute("aria-busy");
  }
}

export function button(picture, text, work, attributes = {}) {
  const element = h(
    "button",
    { type: "button", "data-key": text, ...attributes, class: `button ${attributes.class ?? ""}` },
    typeof picture === "string" ? icon(picture) : picture,
    text && h("span", {}, text),
  );
  element.addEventListener("click", () => once(element, work));
  return element;
}

/** This button is round, and its words show on hover. `key` tells it from the same button in other rows. */
export const iconButton = (picture, words, work, key) =>
  button(picture, null, work, { class: "round", "aria-label": words, title: words, "data-key": key });

export const linkButton = (picture, text, href, kind = "") =>
  h("a", { class: `button ${kind}`, href, "data-key": text }, icon(picture), h("span", {}, text));

/** A browser's own words would be in its language, and not the page's. */
function whatIsWrong({ validity, type, min, max }) {
  if (validity.valueMissing || validity.patternMismatch) return t("invalid.missing");
  if (type !== "number") return t("invalid.other");
  if (validity.rangeUnderflow) return t("invalid.too_small", { min: decimal(Number(min), min % 1 && 1) });
  return validity.rangeOverflow ? t("invalid.too_large", { max: decimal(Number(max)) }) : t("invalid.not_a_number");
}

/** This form calls `work(form)` in place of loading a page. */
export function form(attributes, work, ...children) {
  const element = h("form", attributes, children);
  const explainField = ({ target }) => {
    target.setCustomValidity(whatIsWrong(target));
    target.closest("details")?.setAttribute("open", ""); // a browser can't point at one that is folded away
  };
  element.addEventListener("invalid", explainField, true);
  element.addEventListener("input", () => [...element.elements].forEach((field) => field.setCustomValidity("")));
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    once(element, () => work(element));
  });
  return element;
}

export const submitButton = (picture, text, kind = "primary") =>
  h("button", { class: `button ${kind}` }, icon(picture), h("span", {}, text));

/**
 * The server answers between the two halves of a double click, so the second could land on a new button.
 * The same goes for a held Enter key. Buttons with `data-repeats` are meant to be pressed fast.
 */
export function ignoreRepeats() {
  const swallow = (isRepeat) => (event) => {
    if (!isRepeat(event) || !event.target.closest("button:not([data-repeats]), a.button")) return;
    event.preventDefault();
    event.stopPropagation();
  };
  // Not every phone counts taps.
  let [tap, lastTap] = [null, null];
  const noteTap = (event) => ([lastTap, tap] = [tap, event.pointerType === "touch" ? event : null]);
  const isDoubleTap = () =>
    tap && lastTap && tap.timeStamp - lastTap.timeStamp < DOUBLE_TAP_MS
    && Math.hypot(tap.x - lastTap.x, tap.y - lastTap.y) < DOUBLE_TAP_PIXELS;
  addEventListener("pointerdown", noteTap, true);
  addEventListener("click", swallow((event) => event.detail > 1 || (event.detail === 1 && isDoubleTap())), true);
  addEventListener("keydown", swallow((event) => event.repeat && event.key === "Enter"), true);
}
