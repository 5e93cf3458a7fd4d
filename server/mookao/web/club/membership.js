// The visitor's standing in a club.

import { getOrNull } from "../client/http.js";

/** Reads one of the `clubs` or `ladders` as this player sees it. Anybody who isn't a member gets null. */
export async function asMember(kind, id, me) {
  if (!id || !me) return null;
  return getOrNull(`/${kind}/${encodeURIComponent(id)}`, ({ code }) => code === "forbidden");
}

export const clubOfMember = (id, me) => asMember("clubs", id, me);

export const isAdminOf = (club) => club?.role === "admin" && !club.suspended;
