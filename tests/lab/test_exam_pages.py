"""What an exam's pages say, and what they keep to themselves. tests/web has how they look."""

import html
import re
from itertools import islice
from string import Formatter

import pytest

from mookao.engine._opponents import InProcess
from mookao.lab.grading.pages import class_page, student_page
from mookao.lab.grading.pages.similar import groups_of
from mookao.lab.grading.pages.turns import MOST_ROWS, told
from mookao.lab.pages.cards import face_of
from mookao.lab.pages.language import LANGUAGES, Language
from mookao.rules.registry import choose_rules
from tests.support.exam_pages import SEED, alike, exam, graded, lost_games, ungraded
from tests.support.lab import played_match

FAULT = {"what": "raised IndexError.", "trace": 'File "bot.py", line 12\nIndexError', "count": 22, "game": 17}


def text_of(page, section=None):
    page = re.search(f'<section id="{section}">.*?</section>', page, re.S)[0] if section else page
    return " ".join(html.unescape(re.sub("<style>.*?</style>|<[^>]*>", " ", page, flags=re.S)).split())


def own_page(student, language="en", faults=(), lost=(), **settings):
    return student_page(exam(student, **settings), student, faults, lost, language)


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_students_page_is_the_same_whoever_her_classmates_are_and_whatever_the_seed(language):
    alone = graded("Ala Nowak", 0.55, handed_in_by="Ewa Lis")
    in_class = alone | {"rank": 2, "rank_interval": [2, 3], "handed_in_by": "Jan Kot", "page": "2.html"}
    others = [graded("Kuba Wilk", 0.7), ungraded("Ola Sowa", "missing")]
    pairs = alike("Ala Nowak", "Kuba Wilk")
    grades = exam(in_class, *others, seed="other", similar=pairs, usual_agreement=0.3, open_deadlines=7)
    page = student_page(grades, in_class, [FAULT], [], language)
    assert page == own_page(alone, language, [FAULT], open_deadlines=1)


def test_no_page_holds_a_seed_or_what_would_confirm_one():
    ala, lost = graded("Ala Nowak", 0.55), next(lost_games("mookao", seed=SEED))
    pages = own_page(ala, lost=[lost]) + class_page(exam(ala), "en")
    assert f"Game {lost['number']}, against greedy" in pages
    assert re.findall("[0-9a-f]{16,}", pages) == [ala["sha256"]]


@pytest.mark.parametrize(("ruleset", "seats"), [("mookao", 2), ("makao", 3)])
def test_a_lost_game_shows_each_hand_that_the_bot_was_given_and_no_card_of_anothers(ruleset, seats):
    def bot(hand):
        given.setdefault(hand["game_id"], []).append((sorted(hand["cards"]), hand["table"]["top"]))
        return hand["legal_moves"][0]

    given = {}
    for lost in islice(lost_games(ruleset, InProcess(bot), seats), 3):
        record, rows = lost["record"], told(lost)["rows"]
        own = [row for row in rows if record["moves"][row["number"] - 1]["seat"] == 0]
        assert [(sorted(row["hand"]), row["table"]["top"]) for row in own] == given[record["game_id"]]
        events = [event for row in rows for event in row["events"]]
        assert len(events) == sum("number" in event for event in record["events"])
        assert {event["seat"] for event in events if "cards" in event and event["type"] != "played"} <= {0}


def test_a_game_is_told_in_the_pages_language_with_its_faults_marked():
    bot = InProcess(lambda hand: None)
    lost = next(lost_games("makao", bot, on_fault=lambda *_: None))
    said = text_of(own_page(graded("Ala", 0.1), "pl", lost=[lost], ruleset="makao"), "lost")
    assert said.count("błąd: ten ruch wykonano za bota") == 3
    assert "przeciwnik: greedy Gra zakończyła się poddaniem." in said
    assert said.endswith("Twój bot poddaje się")


def test_the_middle_of_an_endless_game_is_left_out():
    drawer = InProcess(lambda hand: {"type": "draw"})
    rules = {"voluntary_draw": True, "stalemate": False, "max_moves": 2 * MOST_ROWS + 24}
    record = played_match("mookao", drawer, drawer, **rules).record()
    lost = {"number": 1, "seat": record["moves"][0]["seat"], "opponent": "greedy", "record": record}
    page = own_page(graded("Ala", 0.1), lost=[lost], rules=rules | {"hand_size": 6})
    assert "12 moves of your bot are left out here." in page
    assert page.count('class="story"') == MOST_ROWS
    assert "max_moves: 184 , stalemate: false , voluntary_draw: true Players" in text_of(page)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("ruleset", ["mookao", "makao"])
def test_no_two_cards_look_or_sound_alike_even_without_colour(ruleset, language):
    cards, words = choose_rules(ruleset, {}, 2).card_names, Language(language)
    faces = [face_of(card, words) for card in cards]
    assert len({(face.initial, face.text, face.badge) for face in faces}) == len(cards)
    assert len({face.name for face in faces} - set(cards)) == len(cards)


def test_a_score_just_under_a_mark_is_not_rounded_up_to_it():
    ala = graded("Ala", 0.5996)
    said = text_of(own_page(ala), "verdict")
    assert "Band 4 borderline Score 59.96% 95% interval: 58.96% to 60.96%" in said
    assert "5 60.00% a fixed number −0.04 points −1.24 to +1.16 not reached (too close to be sure)" in said
    assert "4 50.00% the score of greedy +9.96 points +8.76 to +11.16 reached (clearly)" in said
    assert "Ala 4 borderline 59.96% (59.0–61.0%) 10,000" in text_of(class_page(exam(ala), "en"))


def test_a_students_page_has_her_faults_and_says_which_appeal_is_open():
    page = own_page(graded("Ala", 0.4, faults=22), faults=[FAULT])
    assert '22 times, first in game 17 The bot raised IndexError. File "bot.py", line 12' in text_of(page)
    assert "Ask for your games to be played again" in page
    for page in (
        own_page(graded("Ala", 0.4, repeats=False)),
        own_page(graded("Ala", 0.4), opponents_repeat=False),
    ):
        assert "doesn’t repeat" in page
        assert "ask for the stored moves to be verified" in page


def test_those_with_no_score_are_told_why_and_told_apart():
    broken = ungraded("Kuba", "failed", error="It raised " + "x" * 100_000 + " SyntaxError")
    absent, late = ungraded("Ola", "missing"), ungraded("Jan", "missing", late=True)
    assert re.search(r"could not play.*It raised x{,4000} \[…\] x+ SyntaxError", text_of(own_page(broken)))
    assert "Brak bota do oceny Nie oddano żadnego bota." in text_of(own_page(absent, "pl"))
    assert "Nothing was handed in by the deadline" in own_page(late)
    page = class_page(exam(broken, absent, late), "en")
    assert "Graded 0 Failed to run 1 Missing 2" in text_of(page)
    assert re.findall("Kuba|Ola|Jan", text_of(page, "failed")) == ["Kuba"]
    assert re.findall("Kuba|Ola|Jan", text_of(page, "missing")) == ["Ola", "Jan"]


def test_an_exam_without_bands_speaks_of_none():
    ala = graded("Ala", 1.0, band=None, marks=[])
    for page in (own_page(ala, bands=[]), class_page(exam(ala, bands=[]), "en")):
        assert "100.0%" in page
        assert not re.search(r"(?i)\b(band|marks?|borderline|None)\b", text_of(page))


@pytest.mark.parametrize("still_open", [0, 3])
def test_both_pages_warn_just_when_a_deadline_is_open(still_open):
    for student in (graded("Ala", 0.55), ungraded("Ola", "missing")):
        grades = exam(student, open_deadlines=still_open)
        assert ("3 members could still hand in" in class_page(grades, "en")) == bool(still_open)
        assert ("Don’t pass this page on" in student_page(grades, student, [], [], "en")) == bool(still_open)


def test_the_class_sees_whatever_is_unusual_about_a_bot():
    unusual = {"late": True, "extension": "2027-01-15T12:00:00Z", "handed_in_by": "Ewa Lis", "repeats": False}
    page = class_page(exam(graded("Ala", 0.55, faults=22, forfeits=5, **unusual), graded("Ola", 0.4)), "pl")
    assert re.search(
        r"Ala po terminie termin przedłużony do 1\d stycznia 2027, \S+ \(UTC\S*\) oddany przez "
        r"administratora: Ewa Lis gra niepowtarzalnie 22 błędy 5 walkowerów 4 55,0% .* Ola 3 40,0%",
        text_of(page, "graded"),
    )


def test_a_class_of_300_with_one_starter_has_one_line_for_it():
    names = [f"Student {number}" for number in range(300)]
    grades = exam(*(graded(name, 0.4) for name in names), similar=alike(*names, identical=True))
    page = class_page(grades, "en")
    assert page.count('class="interval"') == 300
    assert page.partition('id="similar"')[2].count("<li>") == 1
    assert "no proof of copying" in page
    assert "Group 1: 300 bots" in page


def test_a_group_is_shown_by_its_closest_pairs_and_by_the_house_bot_that_explains_it():
    pairs = alike("A", "B", "C", "greedy") + alike("D", "E", identical=True)
    pairs += alike("D", "F", agreement=0.96) + alike("F", "G", agreement=0.99)
    wrappers, copies = groups_of(pairs, set("ABCDEFG"))
    assert [pair["bots"] for pair in wrappers.links] == [[name, "greedy"] for name in "ABC"]
    assert [pair["bots"] for pair in copies.links] == [["F", "G"], ["D", "F"]]
    assert (wrappers.same_files, copies.same_files) == ([], [["D", "E"]])
    assert (wrappers.has_more, copies.has_more) == (True, False)


def test_users_text_stays_text_and_can_be_saved():
    odd = "<x-odd a='1' b=\"2\">{0}{{ 7 }}\u202e\x1b\ud800"
    band = {"name": odd, "bot": odd, "score": 0.5}
    ala = graded(odd, 0.55, external_id=odd, version=odd, handed_in_by=odd, band=odd, page="students/a.html")
    ala["marks"] = [ala["marks"][1] | {"band": odd}]
    kuba = ungraded(f"{odd}!", "failed", error=odd, page="students/b.html")
    grades = exam(ala, kuba, bands=[band], against=[odd], similar=alike(odd, f"{odd}?"))
    fault, lost = FAULT | {"what": odd, "trace": odd}, next(lost_games("mookao")) | {"opponent": odd}
    pages = [student_page(grades, one, [fault], [lost], "en") for one in (ala, kuba)]
    for page in (*pages, class_page(grades, "en")):
        assert not re.search('<x-odd|b="2"|[\u202e\x1b\ud800]', page)
        assert r"""<x-odd a='1' b="2">{0}{{ 7 }}\u202e\x1b\ud800""" in text_of(page)


@pytest.mark.parametrize(
    ("count", "words"),
    [
        *[(1, "1 błąd"), (2, "2 błędy"), (5, "5 błędów"), (12, "12 błędów"), (21, "21 błędów")],
        *[(24, "24 błędy"), (1113, "1113 błędów"), (10_002, "10\xa0002 błędy")],
    ],
)
def test_polish_counts(count, words):
    assert Language("pl").say("notes.faults", count=count) == words


def test_both_languages_have_every_phrase_with_the_same_blanks_and_all_their_plurals():
    def blanks(language, plurals):
        found = {}
        for table, phrases in Language(language).words.items():
            for name, phrase in phrases.items():
                if isinstance(phrase, dict):
                    assert set(phrase) == plurals
                    phrase = phrase["other"]
                found[table, name] = {blank for _, blank, *_ in Formatter().parse(str(phrase)) if blank}
        return found

    assert blanks("en", {"one", "other"}) == blanks("pl", {"one", "few", "other"})
