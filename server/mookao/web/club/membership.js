// The visitor's standing in a club.

import { get } from "../client/http.js";

/** One of the `clubs` or `ladders` as this player sees it, or null for anybody who isn't a member. */
export async function asMember(kind, id, me) {
  if (!id || !me) return null;
  try {
    return await get(`/${kind}/${encodeURIComponent(id)}`);
  } catch (problem) {
    if (problem.code !== "forbidden") throw problem;
    return null;
  }
}

export const clubOfMember = (id, me) => asMember("clubs", id, me);

export const isAdminOf = (club) => club?.role === "admin" && !club.suspended;
