"""An exam's pages, opened from their folder."""

import pytest
from playwright.sync_api import expect

from mookao.lab.grading.pages import class_page, student_page
from tests.support.browser import DESKTOP, MARKUP, PHONE, Visitor
from tests.support.exam_pages import alike, exam, graded, lost_games, ungraded


@pytest.mark.parametrize(
    ("language", "ruleset", "viewport"),
    [("pl", "mookao", PHONE), ("en", "makao", DESKTOP)],
    ids=["phone", "desktop"],
)
@pytest.mark.second_stage
def test_they_are_open_to_everyone_and_need_no_other_file(browser, tmp_path, language, ruleset, viewport):
    students = [
        graded("W" * 64, 0.7, late=True, handed_in_by=MARKUP, external_id="9" * 64),
        graded("Łucja #1 50%?", 0.595, faults=2, forfeits=1, extension="2027-01-15T12:00:00Z"),
        ungraded("Kuba Wilk", "failed", error=MARKUP * 50),
        ungraded("Ola Sowa", "missing"),
    ]
    grades = exam(*students, ruleset=ruleset, open_deadlines=1, similar=alike("W" * 64, "Kuba Wilk"))
    fault = {"what": "raised " + "E" * 300, "trace": MARKUP * 50, "count": 2, "game": 1}
    (tmp_path / "students").mkdir()
    (tmp_path / "class.html").write_text(class_page(grades, language), "utf-8")
    for student in students:
        lost = [next(lost_games(ruleset))] if student["games"] else []
        page = student_page(grades, student, [fault], lost, language)
        (tmp_path / student["page"]).write_text(page, "utf-8")

    reader = Visitor(browser, tmp_path.as_uri(), viewport=viewport).open("/class.html")
    reader.check_access("#graded")
    row = reader("#graded tbody tr").last
    interval, dot, mark = (row.locator(part).last.bounding_box() for part in (".interval", "circle", ".mark"))
    middles = [box["x"] + box["width"] / 2 for box in (interval, dot, mark)]
    assert middles[0] == pytest.approx(middles[1], abs=1)
    assert middles[1] < middles[2] < interval["x"] + interval["width"]
    for student in students[:3]:
        reader.open("/class.html").page.get_by_role("link", name=student["name"]).click()
        expect(reader("h1")).to_have_text(student["name"])
        reader.check_access("#verdict")
    reader.context.close()
    assert reader.faults == []
    assert all(address.endswith(".html") for address in reader.requests)
