// How long a turn lasts.

/** This is the longest turn that the server allows. It suits games in which nobody is kept waiting. */
export const NO_HURRY_SECONDS = 7 * 86400;

export const WITH_FRIENDS_SECONDS = 300;

export const hasNoHurry = (game) => game.turn_seconds >= NO_HURRY_SECONDS;
