// /start: the server writes that page whole. This adds the site's bar, pictures, and buttons that copy.

import { cardFace } from "./art/cards.js";
import { cow } from "./art/cow.js";
import { copyButton } from "./ui/fields.js";
import { header } from "./ui/header.js";

document.body.prepend(header());
document.querySelector(".opening").prepend(cow("waving"));
for (const card of document.querySelectorAll("[data-draw]")) card.replaceWith(cardFace(card.textContent));
for (const code of document.querySelectorAll(".command code")) {
  code.closest(".command").append(copyButton(code.textContent, () => getSelection().selectAllChildren(code)));
}
if (navigator.userAgent.includes("Windows")) document.querySelector("[value=powershell]").checked = true;
