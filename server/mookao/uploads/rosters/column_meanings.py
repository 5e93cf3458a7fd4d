"""What a column's heading says, in English or Polish."""

import re
import unicodedata
from typing import Literal

Kind = Literal["name", "first", "last", "person", "question", "team", "nickname"]


def pattern(text: str) -> re.Pattern[str]:
    """Compiles a pattern for what `heading` returns: lower case, with no accents, punctuation or spaces."""
    return re.compile(text.replace(" ", ""))


_CHILD = "child | kid | son | daughter | pupil"
_ANY_CHILD = "(child | daughter | your son | your kid | camper)"  # safe inside a longer heading
_ENTRANT = f"({_CHILD} | player | entrant | participant | student | competitor | attendee | (ticket)? holder)"
_ENTRANT_PL = (
    "(dziecka | syna | corki | ucznia | uczennicy | studenta | studentki | gracza"
    "| uczestnika | uczestniczki | zawodnika | zawodniczki)"
)
_ASKING = "((please)? (enter | give | type) | what i?s)? (your | the)?"
_ASKING_PL = "(podaj | wpisz | prosze podac)?"


def _of_entrant(english: str, polish: str) -> str:
    return (
        f"{_ASKING} ({_ENTRANT} s? ({english}) | ({english}) of (your | the)? {_ENTRANT})"
        f"| {_ASKING_PL} ({polish}) (twojego | swojego)? {_ENTRANT_PL}+"
    )


_WHOLE = "(full)? names? | (first)? name (and)? surname | first (and)? last name"
_WHOLE_PL = "(imie | imiona) (i | oraz)? nazwisko | nazwisko (i | oraz)? (imie | imiona)"
_FIRST, _FIRST_PL = "(first | given | fore) names?", "imie | imiona"
_LAST, _LAST_PL = "(last | family | sur) names?", "nazwisko | nazwiska"

# Headings that say whose name it is. A "ticket name" is not among them: it is the ticket's type.
_ENTRANTS: dict[Kind, re.Pattern[str]] = {
    "name": pattern(f"{_of_entrant(_WHOLE, f'{_WHOLE_PL} | nazwa')} | ticket full name"),
    "first": pattern(f"{_of_entrant(_FIRST, _FIRST_PL)} | ticket first name"),
    "last": pattern(f"{_of_entrant(_LAST, _LAST_PL)} | ticket last name"),
    "person": pattern(
        "child | dziecko | dane dziecka | attendees? | ticket holders?"
        "| jak (sie nazywa | nazywa sie) .*dziecko"
    ),
    "question": pattern(
        "(?! .* (school | team | bot | teacher | user | nick) s? name)"
        f"(.* (imie | nazwisko) .* {_ENTRANT_PL} .*"
        f"| .* {_ANY_CHILD} .* name .* | .* name .* {_ANY_CHILD} .*)"
    ),
}
_ANYONES: dict[Kind, re.Pattern[str]] = {
    "name": pattern(f"{_WHOLE} | (your | display) names? | {_WHOLE_PL} | imiona i nazwiska | nazwa"),
    "first": pattern(f"{_FIRST} | first | {_FIRST_PL}"),
    "last": pattern(f"{_LAST} | last | {_LAST_PL}"),
    "person": pattern(
        "(player | entrant | participant | student | pupil | competitor) s? | person | gracze? | osoba"
        "| (lista)? (uczestni | zawodni) (k | cy | kow) | uczen | uczniowie | studenci | dane ucznia"
    ),
    "question": pattern(".* (imie i nazwisko | your (full)? name | jak sie nazywasz) .*"),
    "team": pattern(
        "teams? | (.* your)? team name | druzyn[ay] | zespol | (podaj)? nazw[ae] (druzyny | zespolu)"
    ),
    "nickname": pattern(
        "nick (name)? | user name | login | pseudonim | bots? | boty | bot name | nazwa bota"
    ),
}
_GUARDIAN = pattern("rodzic | opiekun | matki | ojca | kupuj | zamawiaj | zglaszaj | parent | guardian")

COUNTER = pattern("lp | nr | no | numer | number")
# A number in a class's register is not among these, since every class has a number 1.
STUDENT_NUMBER = pattern(
    "(nr | numer) (albumu | indeksu | id | identyfikacyjny | studenta | legitymacji) | indeks"
    "| student (id | no | number | id number) | id number | sis user id | matriculation number"
)
# What tells one person from another, besides the name.
IDENTIFIER = pattern(
    f"{COUNTER.pattern} | (student | user | sis user | sis login | os)? id"
    "| (id | student) number | (ticket | student)? e mail (address)? | adres e mail | user name | login .*"
    "| nazwa uzytkownika | pesel | indeks"
    "| (nr | numer) (albumu | indeksu | w dzienniku | id | identyfikacyjny)"
)
# Headings that sheets often have beside the names.
USUAL = pattern(
    f"{IDENTIFIER.pattern} | timestamp | sygnatura czasowa"
    "| (start | completion) time | date | data | status"
    "| godzina (rozpoczecia | ukonczenia) | class | klasa | grupa | section | school | szkola"
    "| phone | telefon | (ticket | order) (type | date | id | number | reference)?"
    "| code | kod | type | typ | rodzaj | price | cena | (typ | rodzaj | numer) biletu | bilet"
    "| role | rola | notes | uwagi"
)


def heading(cell: str) -> str:
    """Evens out a heading's spelling: `IMIĘ  i nazwisko (wymagane) *` becomes `imieinazwisko`."""
    plain = unicodedata.normalize("NFKD", cell[:200].casefold().replace("ł", "l"))[:300]
    return "".join(filter(str.isalnum, re.sub(r"(?<=.)\([^()]*\)|^\d+[.)]\s", "", plain)))


def kind_of(cell: str) -> Kind | None:
    # "Player 1" and "team_2" are names: a heading's digits are kept, and no pattern has any.
    key = heading(cell)
    return _match(_ENTRANTS, key) or _match(_ANYONES, key)


def is_entrants(cell: str) -> bool:
    """Says whether the heading names the ones who play: the children, or the ticket holders."""
    return bool(_match(_ENTRANTS, heading(cell))) and not is_guardians(cell)


def is_guardians(cell: str) -> bool:
    """Says whether the heading asks for whoever signs someone else up."""
    return bool(_GUARDIAN.search(heading(cell)))


def _match(kinds: dict[Kind, re.Pattern[str]], key: str) -> Kind | None:
    return next((kind for kind, known in kinds.items() if known.fullmatch(key)), None)
