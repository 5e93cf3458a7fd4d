// Whether a game counts for a leaderboard, and what it changed there.

import { changes } from "../client/changes.js";
import { get } from "../client/http.js";
import { isEmbedded } from "../client/place.js";
import { decimal, t } from "../text/i18n.js";
import { fill, h } from "../ui/dom.js";

const PAUSE_MS = 700;
const MOST_READS = 20; // a game is rated a moment after its end, or never

export const ratedTag = ({ rated }) => h("span", { class: rated ? "tag playing" : "tag" }, t(rated ? "rated.yes" : "rated.no"));

async function changeFor(game, seat) {
  let reads = 0;
  for await (const _ of changes({ pauseMs: PAUSE_MS, topics: () => ["me"], matters: ({ event }) => event === "rating.changed" })) {
    const { items } = await get(`/games/${game.id}/ratings`);
    if (items.length || (game.club_id && game.tournament_id) || ++reads === MOST_READS) return items.find((change) => change.seat === seat);
  }
}

/** This note stands in a game's result. */
export function ratingNote(game, hand) {
  const note = h("p", { class: "rating-note", role: "status" }, ratedTag(game));
  const tell = (change) => {
    if (!change) return game.club_id && game.tournament_id && note.append(" ", t("rated.later"));
    const [before, after] = [change.before, change.after].map((rating) => decimal(rating, 1));
    return fill(note, ratedTag(game), " ", t("rated.change", { before, after }));
  };
  // Somebody who has left the club may not see its ratings.
  if (game.rated && hand && !isEmbedded) changeFor(game, hand.seat).then(tell, () => {});
  return note;
}
