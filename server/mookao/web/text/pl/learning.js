export default {
  how_to_write_a_bot: "Jak napisać i wypróbować bota",
  how_to_play: "Jak grać",
  first_game: "Moja pierwsza gra",

  coach: {
    colour: "[card] ma ten sam kolor co [top]. Dotknij jej!",
    digit: "[card] ma tę samą cyfrę co [top]. Dotknij jej!",
    symbol: "[card] ma ten sam symbol co [top]. Dotknij jej!",
    demanded: "[card] ma to, czego żąda [top]. Dotknij jej!",
    another: "[card] pasuje tak samo. Zagraj je razem: dotknij i tej!",
    play: "Dobrze! Teraz połóż na stosie.",
    draw: "Nie masz tego koloru, tej cyfry ani tego symbolu. Dobierz kartę!",
    moo: "To karta specjalna! Działa tylko wtedy, gdy zamuczysz. Mucz!",
    call: "Zostaje jedna karta? Zawołaj „MuuKao!”, bo cię przyłapią.",
    last: "Ostatnia karta! Zagraj ją i wygrywasz.",
  },

  would_do: "Pasują:",
  nothing_would_do: "Nie pasuje żadna karta.",
  any: { suit: "każdy {value}", rank: "{value} w każdym kolorze", colour: "każda {value}", digit: "cyfra {value}", symbol: "{value}" },

  to_me: {
    caught: "{other} cię przyłapuje: nie było wołania!",
    drew: { one: "Dobierasz kartę:", few: "Dobierasz {count} karty:", other: "Dobierasz {count} kart:" },
    swapped: "Ty i {other} zamieniacie się kartami.",
    no_call: "Przy ostatniej karcie nie było wołania!",
    skipped: "Tracisz kolejkę.",
    timed_out: "Twój czas minął, więc ruch wykonano za ciebie.",
    played: "Zagrywasz",
    passed: "Pasujesz.",
    more: "i jeszcze {count}",
  },
};
