// Picks the screen that the address asks for. Each screen is a page load of its own.

import { Problem } from "./client/http.js";
import { query } from "./client/links.js";
import { tellOfProblem, watchToken } from "./client/parent.js";
import { isEmbedded, root } from "./client/place.js";
import { takeKeyFromAddress, whoAmI } from "./client/player.js";
import { language, t } from "./text/i18n.js";
import { ignoreRepeats, linkButton } from "./ui/buttons.js";
import { fill, h } from "./ui/dom.js";
import { header } from "./ui/header.js";
import { explain, notices } from "./ui/notices.js";
import { deadEnd } from "./ui/pages.js";

const SCREENS = ["replay", "game", "tournament", "tournaments", "club", "clubs", "ladder", "bot", "leaderboard"];

const main = h("main");
const name = isEmbedded && !query.has("replay") ? "game" : (SCREENS.find((screen) => query.has(screen)) ?? "home");
document.documentElement.lang = language;
document.body.className = `screen-${name}`;
document.body.classList.toggle("embedded", isEmbedded);
fill(document.body, !isEmbedded && header(), main, notices());
ignoreRepeats();
// Neither another join link pasted into this tab, nor the Back button, loads the page by itself.
addEventListener("hashchange", () => location.reload());
addEventListener("pageshow", (event) => event.persisted && location.reload());

try {
  const [screen, me] = await Promise.all([import(`./screens/${name}.js`), takeKeyFromAddress().then(whoAmI)]);
  if (isEmbedded && me?.play_token) watchToken(me.play_token);
  await screen.show(main, me);
} catch (problem) {
  if (!(problem instanceof Problem)) throw problem;
  const home = !isEmbedded && linkButton("home", t("nav.home"), query.has("lang") ? `${root}?lang=${language}` : root, "primary");
  fill(main, deadEnd(t("oops"), explain(problem), home));
  tellOfProblem(problem);
}
