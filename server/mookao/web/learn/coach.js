// What to do next, for somebody who may not read yet. It goes by the position, so it survives any mistake.

import { readCard } from "../client/notation.js";
import { t } from "../text/i18n.js";
import { withCards } from "../text/story.js";

function whyItFits(card, { top, pending }) {
  if (pending?.value) return "demanded";
  return ["colour", "digit", "symbol"].find((what) => readCard(card)[what] === readCard(top)[what]);
}

/** Returns `{words, at}`, where `at` selects the thing to press; or null if there is nothing to teach. */
export function coach(draft) {
  const { hand, picks, advice, plays } = draft;
  const press = (move) => ({ words: t(`coach.${move}`), at: `[data-move=${move}]` });
  const pick = (lesson, card) => ({ words: withCards(t(`coach.${lesson}`), { card, top: hand.table.top }), at: `.held:has([data-card="${card}"])` });
  if (hand.legal_moves.some(({ type }) => type === "call")) return press("call");
  if (!hand.turn_token) return null;
  if (!plays.length) return press("draw");
  if (!picks.length) {
    const [card] = plays.reduce((best, play) => (play.cards.length > best.cards.length ? play : best)).cards;
    return pick(whyItFits(card, hand.table), card);
  }
  if (advice.next_cards.length) return pick("another", advice.next_cards[0]);
  if (draft.isCallDue && !draft.calling) return press("call");
  if (draft.isWholeHand) return { ...press("play"), words: t("coach.last") };
  return press(readCard(draft.cards.at(-1)).effect ? "moo" : "play");
}
