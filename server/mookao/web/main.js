// Picks the screen that the address asks for. Each screen is a page load of its own.

import { Problem } from "./client/http.js";
import { query } from "./client/links.js";
import { tellOfProblem, watchToken } from "./client/parent.js";
import { isEmbedded, root } from "./client/place.js";
import { arrivals, whoAmI } from "./client/player.js";
import { currentToken, reload } from "./client/session.js";
import { accountButtons, arrive } from "./player/account.js";
import { language, t } from "./text/i18n.js";
import { ignoreRepeats, linkButton } from "./ui/buttons.js";
import { fill, h } from "./ui/dom.js";
import { header } from "./ui/header.js";
import { explain, notices } from "./ui/notices.js";
import { deadEnd } from "./ui/pages.js";

const SCREENS = ["replay", "game", "tournament", "tournaments", "club", "clubs", "ladder", "bot", "leaderboard"];

const [main, account] = [h("main"), h("span", { class: "account" })];
const name = isEmbedded && !query.has("replay") ? "game" : (SCREENS.find((screen) => query.has(screen)) ?? "home");
document.documentElement.lang = language;
document.body.className = `screen-${name}`;
document.body.classList.toggle("embedded", isEmbedded);
fill(document.body, !isEmbedded && header(account), main, notices());
ignoreRepeats();
addEventListener("hashchange", reload); // another join link, pasted into this tab, loads no page by itself
// Back may bring a page out of the browser's cache as it was, whoever is here now.
addEventListener("pageshow", ({ persisted }) => persisted && fill(document.body) && reload());
arrivals.addEventListener("player", ({ detail }) => withAccount(detail));

function withAccount(me) {
  fill(account, me && accountButtons(me));
  return me;
}

try {
  const [screen, me] = await Promise.all([import(`./screens/${name}.js`), whoAmI().then(withAccount).then(arrive)]);
  if (isEmbedded && me?.play_token) watchToken(me.play_token);
  await screen.show(main, me);
} catch (problem) {
  if (!(problem instanceof Problem)) throw problem;
  if (currentToken() && !account.hasChildNodes()) withAccount({ token: currentToken() });
  const home = !isEmbedded && linkButton("home", t("nav.home"), query.has("lang") ? `${root}?lang=${language}` : root, "primary");
  fill(main, deadEnd(t("oops"), explain(problem), home));
  tellOfProblem(problem);
}
