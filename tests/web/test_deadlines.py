"""The pages show a member's own deadline, and let an admin give one and hand in for the member."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE
from tests.support.clubs import Club


@pytest.mark.second_stage
def test_an_admin_gives_an_extension_takes_it_back_and_hands_in_for_the_member(server, visit):
    club = Club(server)
    ala, olek = club.add("Aleksandra Wiśniewska-Żuk", external_id="412345"), club.add("Olek Bąk")
    club.admin.patch(club.path, {"submissions_close_at": "2020-01-15T12:00:00Z"})
    lecturer = visit(f"/?club={club.id}", club.admin)

    def give(deadline):
        lecturer.button("Manage Aleksandra Wiśniewska-Żuk").click()
        lecturer.button("Own deadline for bots").click()
        lecturer("dialog input").fill(deadline)
        lecturer.button("Save").click()
        expect(lecturer(".members").get_by_text("own deadline")).to_have_count(int(bool(deadline)))

    give("2999-02-07T20:00")
    student = visit(f"/?club={club.id}&lang=pl", ala, viewport=PHONE)
    expect(student(".lead")).to_contain_text(
        "Masz indywidualny termin. Boty możesz wysyłać do: 7 lutego 2999"
    )
    student.page.get_by_role("link", name="Mój bot").click()
    student.button("Wyślij bota").wait_for()
    student.upload(b"def play(hand): ...")
    expect(student(".submissions summary")).to_contain_text("trwa próba")
    classmate = visit(f"/?club={club.id}", olek)
    expect(classmate(".lead")).to_contain_text("The deadline for bots passed on January")
    expect(classmate(".members")).not_to_contain_text("own deadline")

    give("")
    lecturer.open(f"/?bot={club.id}&member={ala.id}").button("Hand in a bot for this member").wait_for()
    lecturer.upload(b"def play(hand): pass")
    expect(lecturer(".submissions summary")).to_contain_text(["late · handed in by an admin", "late"])
    lecturer.check_access(".submissions")
    student.page.reload()
    expect(student(".submissions summary").first).to_contain_text(
        "po terminie · wysłany przez administratora"
    )
    assert student.button("Wyślij bota").count() == student.button("Usuń").count() == 0
    lecturer.open(f"/?club={club.id}").button("Who has handed in").click()
    expect(lecturer("dialog")).to_contain_text("late · handed in by an admin")
