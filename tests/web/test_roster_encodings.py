"""A roster that isn't UTF-8, in the browser."""

import pytest
from playwright.sync_api import expect

from tests.support.tournaments import Event

NAMES = ["Inés Peña", "Bjørn Sæther"]


@pytest.mark.parametrize(
    ("language", "where", "polish", "western", "enter"),
    [
        ("en", "row 2", "Polish Excel (Windows-1250)", "Western Excel (Windows-1252)", "Enter 2 players"),
        ("pl", "wierszu 2", "Polski Excel (Windows-1250)", "Zachodni Excel (Windows-1252)", "Zapisz 2 osoby"),
    ],
)
def test_the_organiser_tries_encodings_until_the_names_look_right(
    server, visit, language, where, polish, western, enter
):
    event = Event(server)
    organiser = visit(f"/?tournament={event.id}&lang={language}#token={event.organiser.token}")
    organiser.upload("\n".join(["name", *NAMES]).encode("cp1252"))
    expect(organiser(".preview .refusal")).to_contain_text(where)
    organiser.forgive("422")

    organiser.button(polish).click()
    expect(organiser(".preview li").first).to_have_text("Inés Peńa")
    organiser.button(western).click()
    expect(organiser(".preview li")).to_have_text(NAMES)
    expect(organiser.button(western)).to_have_attribute("aria-pressed", "true")
    assert event.items("entrants") == []

    organiser.button(enter).click()
    expect(organiser(".entrants .who")).to_have_text(NAMES)
