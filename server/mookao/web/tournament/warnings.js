// Where the server will do less than a setting seems to promise.

import { linkTo } from "../client/links.js";
import { phrase, t } from "../text/i18n.js";
import { h } from "../ui/dom.js";

function words({ code, detail }, isInClub) {
  if (code !== "not_rated") return phrase(`warning.${code}`) ?? h("span", { lang: "en" }, detail);
  if (isInClub) return t("warning.not_rated_in_club");
  return [t("warning.not_rated"), " ", h("a", { href: linkTo({ clubs: "" }) }, t("warning.to_clubs"))];
}

export const warningNotes = (warnings, isInClub) => warnings.map((warning) => h("p", { class: "warning" }, words(warning, isInClub)));
