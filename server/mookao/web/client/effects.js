// A last card may be mooed or carry a demand, and yet do nothing.

/** Removes the effect and demand from a card that ends the game, or would swap an empty hand. */
export const withoutIdleEffects = (events) =>
  events.map((event, at) => {
    const [next, afterThat] = [events[at + 1]?.type, events[at + 2]?.type];
    const isIdle = event.type === "played" && next === "went_out" && (afterThat === "finished" || event.effect === "swap");
    return isIdle ? { ...event, effect: null, demand: null } : event;
  });
