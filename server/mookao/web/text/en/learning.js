export default {
  how_to_write_a_bot: "How to write a bot and try it",
  how_to_play: "How to play",
  first_game: "My first game",

  // [card] and [top] are drawn as cards.
  coach: {
    colour: "[card] has the same colour as [top]. Tap it!",
    digit: "[card] has the same number as [top]. Tap it!",
    symbol: "[card] has the same shape as [top]. Tap it!",
    demanded: "[card] is what [top] asks for. Tap it!",
    another: "[card] fits in the same way. Play them together: tap it too!",
    play: "Good! Now put it on the pile.",
    draw: "No card has that colour, number or shape. Draw one!",
    moo: "A special card! It works only if you moo. Moo!",
    call: "Just one card left? Call “MuuKao!”, or you’ll be caught.",
    last: "Your last card! Play it, and you win.",
  },

  would_do: "These would do:",
  nothing_would_do: "No card would do.",
  any: { suit: "{value}", rank: "any {value}", colour: "{value}", digit: "any {value}", symbol: "any {value}" },

  // What was done to the visitor.
  to_me: {
    caught: "{other} caught you: you didn’t call!",
    drew: { one: "You draw a card:", other: "You draw {count} cards:" },
    swapped: "You and {other} swap hands.",
    no_call: "You didn’t call with your last card!",
    skipped: "You lose a turn.",
    timed_out: "Your time ran out, so a move was made for you.",
    played: "You play",
    passed: "You pass.",
    more: "and {count} more",
  },
};
