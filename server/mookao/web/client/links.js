// The addresses of the screens. Secrets go in the fragment, which a browser sends to nobody.

import { isEmbedded, publicUrl, root } from "./place.js";
import { linkToken } from "./session.js";

export const query = new URLSearchParams(location.search);

function write(fields) {
  const given = Object.entries(fields).filter(([, value]) => value != null);
  return new URLSearchParams(given).toString().replace(/=(&|$)/g, "$1");
}

function address(fields, secrets) {
  const [search, hash] = [write(fields), write(secrets)];
  return `${search && "?"}${search}${hash && "#"}${hash}`;
}

/** This link is for the visitor: it keeps their language, their join link's token, and the table embedded. */
export const linkTo = (fields = {}, secrets = {}) =>
  root + address({ ...fields, embed: isEmbedded ? "" : null, lang: query.get("lang") }, { token: linkToken, ...secrets });

/** People pass that page's address on, so it never holds the visitor's token. */
export const linkToStart = () => `${root}start${address({ lang: query.get("lang") }, {})}`;

/** This link is for somebody else: it has no secret but those named. */
export const linkToShare = (fields, secrets = {}) => `${publicUrl}/${address(fields, secrets)}`;

export function goTo(fields, secrets) {
  // A frame shares its history with the site, whose Back button should stay its own.
  location[isEmbedded ? "replace" : "assign"](linkTo(fields, secrets));
  return new Promise(() => {}); // whatever was clicked stays busy until the page has gone
}
