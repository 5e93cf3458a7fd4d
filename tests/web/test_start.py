"""The page for a bot's author."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE
from tests.support.clubs import Club
from tests.support.start_page import commands_on_start


def test_the_home_page_leads_to_it_and_it_fits_a_phone(visit, server):
    zosia = visit("/?lang=pl", viewport=PHONE, permissions=["clipboard-read", "clipboard-write"])
    zosia("text=Napisz własnego bota").click()
    expect(zosia("h1")).to_have_text("Napisz bota")
    for summary in zosia("summary").all():
        summary.click()
    zosia.check_access(".in-pictures .card")
    for system, shell in (("Windows (PowerShell)", "powershell"), ("Linux, macOS", "sh")):
        zosia.field(system).check()
        zosia("[data-step=install]:visible button").click()
        expect(zosia("[data-step=install]:visible button")).to_have_text("Skopiowano")
        copied = zosia.page.evaluate("navigator.clipboard.readText()")
        assert copied == commands_on_start(server.url, shell)["install"]


@pytest.mark.second_stage
def test_my_bot_leads_to_it_with_no_token_in_its_address(visit, server):
    ala = (club := Club(server)).add("Ala Nowak")
    student = visit(
        f"/?bot={club.id}#token={ala.token}", user_agent="Mozilla/5.0 (Windows NT 10.0; Win64; x64)"
    )
    student("text=How to write a bot").click()
    expect(student("[data-step=install]:visible")).to_contain_text("py -m venv")
    assert student.page.url == f"{server.url}/start"
    student("text=The HTTP API").click()
    student(".swagger-ui").first.wait_for()
