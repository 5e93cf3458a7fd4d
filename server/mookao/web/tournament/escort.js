// Takes an entrant to each of their games.

import { getAll, sleep } from "../client/http.js";
import { goTo } from "../client/links.js";
import { t } from "../text/i18n.js";
import { fill } from "../ui/dom.js";

const POLL_MS = 1500;

/** Waits for a game of this tournament, says so in `note`, and goes there, but not before `patienceMs` are up. */
export async function escort(tournamentId, note, patienceMs = 0) {
  const patience = sleep(patienceMs);
  for (;;) {
    const games = await getAll("/games", { mine: true, status: "playing" });
    const game = games.findLast(({ tournament_id }) => tournament_id === tournamentId);
    if (game) {
      fill(note, t("entrant.next_game"));
      await patience;
      return goTo({ game: game.id });
    }
    await sleep(POLL_MS);
  }
}
