// The addresses of the screens. Secrets go in the fragment, which a browser sends to nobody.

import { isEmbedded, publicUrl, root } from "./place.js";
import { addressToken, goOn } from "./session.js";

export const query = new URLSearchParams(location.search);

function write(fields) {
  const given = Object.entries(fields).filter(([, value]) => value != null);
  return new URLSearchParams(given).toString().replace(/=(&|$)/g, "$1");
}

function address(fields, secrets) {
  const [search, hash] = [write(fields), write(secrets)];
  return `${search && "?"}${search}${hash && "#"}${hash}`;
}

/** This link is for the visitor: it keeps their language, the table embedded, and any token that only the address can hold. */
export const linkTo = (fields = {}, secrets = {}) =>
  root + address({ ...fields, embed: isEmbedded ? "" : null, lang: query.get("lang") }, { token: addressToken, ...secrets });

/** People pass that page's address on, so it never holds the visitor's token. */
export const linkToStart = () => `${root}start${address({ lang: query.get("lang") }, {})}`;

/** This link is for somebody else: it has no secret but those named. */
export const linkToShare = (fields, secrets = {}) => `${publicUrl}/${address(fields, secrets)}`;

function leave(how, link) {
  goOn();
  location[how](link);
  return new Promise(() => {}); // whatever was clicked stays busy until the page has gone
}

/** A frame shares its history with the site, whose Back button should stay its own. */
export const goTo = (fields, secrets) => leave(isEmbedded ? "replace" : "assign", linkTo(fields, secrets));

/** This is `goTo`, but Back won't lead to the present page. */
export const replaceWith = (fields) => leave("replace", linkTo(fields));
