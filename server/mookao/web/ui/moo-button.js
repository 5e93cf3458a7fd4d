// Hold to moo: with a finger, a mouse, Space or Enter. A plain click is a short moo.

import { cowFace } from "../art/cow.js";
import { decimal, t } from "../text/i18n.js";
import { once } from "./buttons.js";
import { h } from "./dom.js";
import { startMoo } from "./sound.js";

const LONGEST_MS = 10_000;
const MS_FOR_EACH_LETTER = 200;

/** Calls `work(moo_ms)` on release. `isReady()` may refuse to begin, say while a name is missing. */
export function mooButton(text, work, isReady = () => true) {
  const words = h("span", { class: "moo-words" }, text);
  const hint = h("small", {}, t("moo.hold"));
  const element = h(
    "button",
    { type: "button", class: "button primary big moo-button" },
    cowFace(),
    h("span", {}, words, hint),
  );
  let held = null;

  const length = () => Math.min(LONGEST_MS, Math.round(performance.now() - held.since));

  function grow() {
    const vowels = t("moo.vowel").repeat(2 + Math.min(10, length() / MS_FOR_EACH_LETTER));
    words.textContent = `M${vowels}!`;
    hint.textContent = `${decimal(length() / 1000, 1)} s`;
    element.style.setProperty("--breath", length() / LONGEST_MS);
  }

  function press() {
    if (held || element.hasAttribute("aria-busy") || !isReady()) return;
    held = { since: performance.now(), hush: startMoo(), timer: setInterval(grow, 50) };
    element.classList.add("mooing");
  }

  function stop() {
    if (!held) return;
    held.hush();
    clearInterval(held.timer);
    held = null;
    words.textContent = text;
    hint.textContent = t("moo.hold");
    element.classList.remove("mooing");
    element.style.removeProperty("--breath");
  }

  function release() {
    if (!held) return;
    const ms = Math.max(1, length());
    stop();
    once(element, () => work(ms));
  }

  const onKey = (act) => (event) => {
    if (event.key !== " " && event.key !== "Enter") return;
    event.preventDefault();
    act();
  };
  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    element.setPointerCapture(event.pointerId);
    press();
  });
  element.addEventListener("pointerup", release);
  element.addEventListener("pointercancel", stop);
  element.addEventListener("blur", stop);
  element.addEventListener("contextmenu", (event) => held && event.preventDefault());
  element.addEventListener("keydown", onKey(press));
  element.addEventListener("keyup", onKey(release));
  // A screen reader clicks without pressing.
  element.addEventListener("click", (event) => {
    if (event.detail > 0) return;
    press();
    release();
  });
  return element;
}
