"""Which row is the header, and which column has those who play."""

import pytest

from tests.support.roster_files import names_in, refusal

PLAYERS = ["Ola Kruk", "Igor Bąk"]
FORM = "Id,Start time,Completion time,Email,Name"


def sheet(header, *rows):
    return "\n".join([header, *rows])


def microsoft_form(questions, *answers, accounts=("Ewa Kruk", "Adam Bąk")):
    rows = (f"{i},1/2/26,1/2/26,x{i}@example.com,{accounts[i]},{answer}" for i, answer in enumerate(answers))
    return sheet(f"{FORM},{questions}", *rows)


@pytest.mark.parametrize(
    "saved",
    [
        sheet("Ticket,Ticket Full Name,Order Name", "Player,Ola Kruk,Ewa Kruk", "Player,Igor Bąk,Adam Bąk"),
        sheet("Buyer name,Attendee first name,Attendee last name", "E K,Ola,Kruk", "A B,Igor,Bąk"),
        sheet("name,ticket_name", "Ola Kruk,Student", "Igor Bąk,Early bird"),
        sheet("Student,Level", "Ola Kruk,First", "Igor Bąk,First"),
        sheet("1,Ola Kruk,o@example.com", "2,Igor Bąk,i@example.com"),
        sheet("Turniej:,Wiosna", "Gracz,Stół", "Ola Kruk,1", "Igor Bąk,2"),
        sheet("Klasa 3B,2026/27", "Gracz,Stół", "Ola Kruk,1", "Igor Bąk,2"),
        sheet("Dane,Runda 1,Runda 2", "Gracz,pkt,pkt", "Ola Kruk,1,0", "Igor Bąk,0,1"),
        sheet("Wiosna 2026", "Uczestnik,1,2", "Ola Kruk,3,0", "Igor Bąk,0,3"),
        sheet("Imię i nazwisko rodzica,Imię i nazwisko dziecka", "Ewa Kruk,Ola Kruk", "Adam Bąk,Igor Bąk"),
        sheet("Parent's name,What is your child's name?", "Ewa Kruk,Ola Kruk", "Adam Bąk,Igor Bąk"),
        sheet("Imię i nazwisko,Imię i nazwisko opiekuna", "Ola Kruk,Ewa Kruk", "Igor Bąk,Adam Bąk"),
        sheet("Name,Child's school name", "Ola Kruk,Oak Hill", "Igor Bąk,Elm Park"),
        sheet("Name,Child", "Ola Kruk,yes", "Igor Bąk,no"),
        sheet("Name,May we publish your child's name?", "Ola Kruk,I agree", "Igor Bąk,I agree"),
        sheet("Team,May we name your child?", "Ola Kruk,yes", "Igor Bąk,no"),
        microsoft_form("Name of pupil", *PLAYERS),
        microsoft_form("Nazwisko dziecka,Imię dziecka", "Kruk,Ola", "Bąk,Igor"),
        microsoft_form("Name2", *PLAYERS, accounts=("", "")),
        microsoft_form("Jak się nazywasz?", *PLAYERS, accounts=("", "")),
        microsoft_form("Podaj imię i nazwisko", "Kruk Ola", "igor bak", accounts=PLAYERS),
    ],
)
def test_the_names_are_of_those_who_play(saved):
    assert names_in(saved) == PLAYERS


@pytest.mark.parametrize(
    ("saved", "column"),
    [
        (sheet("Nr,Bilet,Dla kogo", "1,Gracz,Ola Kruk", "2,Kibic,Igor Bąk"), "C"),
        (sheet("Type,Who,Email", "Student,Ola Kruk,o@example.com", "Adult,Igor Bąk,i@example.com"), "B"),
        (sheet("Klasa,Rola,Kto", "3B,Uczestnik,Ola Kruk", "3B,Kapitan,Igor Bąk"), "C"),
        (sheet("1,Gracz,Ola Kruk", "2,Kibic,Igor Bąk"), "C"),
        (sheet("Player,Ola Kruk", "Player,Igor Bąk"), "B"),
        (sheet("Imię i nazwisko,Imię i nazwisko dziecka", "Ewa Kruk,Ola Kruk", "Adam Bąk,Igor Bąk"), "B"),
        (sheet("Name,Name of your son/daughter", "Ewa Kruk,Ola Kruk", "Adam Bąk,Igor Bąk"), "B"),
        (sheet("Name,Child", "Ewa Kruk,Ola Kruk", "Adam Bąk,Igor Bąk"), "B"),
        (sheet("Imię i nazwisko rodzica,Kto zagra?", "Ewa Kruk,Ola Kruk", "Adam Bąk,Igor Bąk"), "B"),
        (sheet("Nazwisko,Imię,Imię dziecka", "Kruk,Ewa,Ola", "Bąk,Adam,Igor"), "C+A"),
        (sheet("Kruk,Ola", "Bąk,Igor"), "B+A"),
        (sheet("Lp.,Rodowe,Wołane", "1,Kruk,Ola", "2,Bąk,Igor"), "C+B"),
        (microsoft_form("Podaj imię i nazwisko", *PLAYERS), "F"),
        (microsoft_form("Podaj imię i nazwisko", *PLAYERS, accounts=("Ola Kruk", "")), "F"),
        (microsoft_form("Who will play?", *PLAYERS, accounts=("", "")), "F"),
    ],
)
def test_when_unsure_the_right_column_is_on_offer_and_gives_everyone(saved, column):
    error = refusal(saved)
    assert error.reason == "ambiguous_column"
    assert column in error.columns
    assert names_in(saved, column) == PLAYERS


def test_a_column_that_is_not_there_is_answered_with_the_whole_name_among_the_choices():
    assert refusal("Nazwisko,Klasa,Imię\nKruk,3B,Ola", "Kto").columns["C+A"] == "Imię+Nazwisko"
