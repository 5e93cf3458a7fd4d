// A record as a list of positions, one for each move. Its events name every card, so this needs no rules.

import { withoutIdleEffects } from "./effects.js";
import { asHeld, without } from "./notation.js";

function leave(frame, seat) {
  frame.table.active[seat] = false;
  settleCall(frame, { seat });
}

function settleCall({ table }, { seat }) {
  if (table.catchable === seat) table.catchable = null;
}

const CHANGES = {
  started({ table }, { top, discards, draw_pile_size }) {
    Object.assign(table, { top, discards, draw_pile_size });
  },
  turn({ table }, { seat, pending, waits, catchable, has_drawn }) {
    Object.assign(table, { to_move: seat, pending, waits, catchable, has_drawn });
  },
  played({ table, hands }, { seat, cards }) {
    table.discards.push(table.top, ...cards);
    table.top = table.discards.pop();
    hands[seat] = without(hands[seat], cards.map(asHeld));
  },
  drew({ table, hands }, { seat, cards }) {
    table.draw_pile_size -= cards.length;
    hands[seat].push(...cards);
  },
  swapped({ hands }, { seat, cards }) {
    hands[seat] = [...cards];
  },
  reshuffled({ table }, { count }) {
    Object.assign(table, { discards: [], draw_pile_size: count });
  },
  stand_in_started: ({ table }, { seat }) => (table.standing_in[seat] = true),
  stand_in_ended: ({ table }, { seat }) => (table.standing_in[seat] = false),
  called: settleCall,
  caught: settleCall,
  went_out(frame, { seat }) {
    leave(frame, seat);
    frame.table.went_out = [...(frame.table.went_out ?? []), seat];
  },
  resigned(frame, { seat }) {
    leave(frame, seat);
    frame.table.draw_pile_size += frame.hands[seat].length;
    frame.hands[seat] = [];
  },
  finished: end,
  aborted: end,
};

function end(frame, { table, result }) {
  Object.assign(frame, { table: table ?? frame.table, result });
}

/** Each frame is `{table, hands, result, events}`. The first is the deal. */
export function framesOf(record) {
  const forEachSeat = (make) => record.seats.map(make);
  const table = { active: forEachSeat(() => true), waits: forEachSeat(() => 0), standing_in: forEachSeat(() => false) };
  const frames = [{ table, hands: forEachSeat(() => []), result: null, events: [] }];
  let number;
  for (const event of withoutIdleEffects(record.events)) {
    if (event.number != null && event.number !== number) {
      number = event.number;
      frames.push(structuredClone({ ...frames.at(-1), events: [] }));
    }
    const frame = frames.at(-1);
    CHANGES[event.type]?.(frame, structuredClone(event));
    frame.events.push(event);
    frame.table.hand_sizes = frame.hands.map((hand) => hand.length);
  }
  return frames;
}
