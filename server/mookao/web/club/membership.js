// The visitor's standing in a club.

import { get } from "../client/http.js";

/** The club as this player sees it, or null for anybody who isn't a member. */
export async function clubOfMember(id, me) {
  if (!id || !me) return null;
  try {
    return await get(`/clubs/${encodeURIComponent(id)}`);
  } catch (problem) {
    if (problem.code !== "forbidden") throw problem;
    return null;
  }
}

export const isAdminOf = (club) => club?.role === "admin" && !club.suspended;
