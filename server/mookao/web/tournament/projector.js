// The projector's view: the whole screen for the standings, and nothing that only the organiser should see.

import { t } from "../text/i18n.js";
import { button } from "../ui/buttons.js";

export function projectorButton(onChange) {
  const root = document.documentElement;
  const set = (isOn) => {
    root.classList.toggle("projector", isOn);
    element.setAttribute("aria-pressed", isOn);
    onChange();
  };
  const toggle = async () => {
    const isOn = !root.classList.contains("projector");
    set(isOn);
    // Where full screen is refused, the view still changes.
    if (isOn) await root.requestFullscreen?.().catch(() => {});
    else if (document.fullscreenElement) await document.exitFullscreen();
  };
  const element = button("screen", t("tournament.projector"), toggle, { class: "projector-key", "aria-pressed": "false" });
  document.addEventListener("fullscreenchange", () => document.fullscreenElement || set(false));
  return element;
}
