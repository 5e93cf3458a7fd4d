import itertools
import unicodedata

import pytest

from mookao.rules.errors import InvalidInput
from mookao.uploads.downloads.reader import read_download
from mookao.uploads.gradebooks import Person, read_gradebook
from tests.support.gradebook_files import CANVAS, EXPORTS, MOODLE, PLAIN, STUDENTS, USOS, WORKSHEET

NAMESAKES = "Name,Student number\nJan Kowal,7001\nJan Kowal,7002\nAla Nowak,7003\n"
TWO_AT_MOODLE = WORKSHEET.replace("Olek Bąk", "Ala Nowak")
TWO_AT_CANVAS = CANVAS.replace("Bąk, Olek", "Nowak, Ala")


def rows(export, *people):
    return read_gradebook(export.encode()).match(people)


@pytest.mark.parametrize("site", EXPORTS)
def test_the_people_are_the_students_and_each_is_found_by_name(site):
    assert [person.name for person in read_gradebook(EXPORTS[site].encode()).people] == STUDENTS
    assert rows(EXPORTS[site], *map(Person, ["Ewa Lis", "Jan Obcy", "Ala Nowak"])) == [2, None, 0]


@pytest.mark.parametrize(
    ("export", "first"),
    [
        (MOODLE, Person("Ala Nowak", "0412")),
        (WORKSHEET, Person("Ala Nowak", None, "7001")),
        (CANVAS, Person("Ala Nowak", "0412", "101")),
        (USOS, Person("Ala Nowak", "0412")),
        (PLAIN, Person("Ala Nowak", "0412")),
        ("LastName,FirstName,ID,SIS Login ID,Section\nNowak,Ala,101,,A\n", Person("Ala Nowak", None, "101")),
        (CANVAS.replace(",101,0412", ",101.0,412.0"), Person("Ala Nowak", "412", "101")),
        (CANVAS.replace("Team (31)", "Name (31)").replace("ID", "id"), Person("Ala Nowak", "0412", "101")),
        (WORKSHEET.replace("Ala Nowak", "Ala\x1bNowak\0") + "Total,,,,\n", Person("Ala Nowak", None, "7001")),
        ("Student,ID,Section\nAla Nowak,0412,A\n", Person("Ala Nowak", "0412")),
        ("Nr albumu;Ocena\n0412;\n0413;\n", Person("0412", "0412")),
        ("Nazwisko,Imię,Nazwisko i imię,Zespół\nNowak,Ala,Nowak Ala,Asy\n", Person("Nowak Ala")),
    ],
)
def test_each_kind_of_id_is_kept_apart(export, first):
    assert read_gradebook(export.encode()).people[0] == first


@pytest.mark.parametrize(
    "name", ["BĄK OLEK", "Bąk,  Olek", unicodedata.normalize("NFD", "Olek Bąk"), "olek_bąk", "bąkolek"]
)
@pytest.mark.parametrize("export", [MOODLE, CANVAS, PLAIN], ids=["moodle", "canvas", "plain"])
def test_order_case_and_composition_do_not_matter_in_a_name(export, name):
    assert rows(export, Person(name)) == [1]


@pytest.mark.parametrize("name", ["Olek Bak", "Olek", "Olek Jan Bąk", "Points Possible", "Test Student", ""])
def test_a_name_that_is_only_near_has_no_row(name):
    assert rows(CANVAS, Person(name)) == [None]


@pytest.mark.parametrize(
    ("export", "person", "row"),
    [
        (NAMESAKES, Person("Jan Kowal", "7002"), 1),
        (NAMESAKES, Person("Ala Zamężna", "7003"), 2),
        (MOODLE, Person("olo", "413"), 1),
        (MOODLE, Person("ewka", "EWA@example.com"), 2),
        (MOODLE, Person("Ewa Lis", "0414"), 2),  # her row has no number
        (MOODLE, Person("Ala Nowak", "s0412"), 0),
        (MOODLE, Person("Ala Nowak", "ala@home.example"), 0),
        (MOODLE, Person("Ala Nowak", None, "413"), 0),  # a participant's id is no student number
        (MOODLE, Person("Jan Obcy", None, "0413"), None),
        (WORKSHEET, Person("Jan Obcy", "7001"), None),  # nor the other way round
        (WORKSHEET, Person("Ewa Lis", "7001"), 2),
        (WORKSHEET, Person("Olek Jan Bak", None, "7002"), 1),
        (WORKSHEET, Person("Participant", None, "7002"), 1),
        ("Identifier,Status,Grade\nParticipant 5,,\nParticipant 6,,\n", Person("Participant", None, "6"), 1),
        (TWO_AT_MOODLE, Person("Ala Nowak", None, "7002"), 1),
        (TWO_AT_CANVAS, Person("nowakala", None, "102"), 1),
        (CANVAS, Person("Jan Obcy", "101"), None),
        (CANVAS, Person("Ala Nowak", "101"), 0),  # a club that was filled from the column "ID"
        (USOS, Person("Olek Bąk", "413"), 1),  # which is also Ala's os_id
        (PLAIN, Person("Jan Obcy", "2"), None),
        ("Nr,Name\n1,Ala Nowak\n2,Ewa Lis\n", Person("Jan Obcy", "2"), None),
        ("ID;Punkty\n0412;3\n0413;4\n", Person("Olek Bąk", "0413"), 1),
    ],
)
def test_an_id_counts_only_among_ids_of_its_kind(export, person, row):
    assert rows(export, person) == [row]


def test_a_namesake_from_another_group_has_no_row_in_any_order():
    expected = {Person("Ala Nowak", "9999"): None, Person("Ala Nowak", "0412"): 0, Person("Ewa Lis"): 2}
    for people in itertools.permutations(expected):
        assert rows(MOODLE, *people) == [expected[person] for person in people]


@pytest.mark.parametrize(
    ("export", "people", "cause"),
    [
        (NAMESAKES, [Person("Jan Kowal")], '"Jan Kowal" has the name of rows 2 and 3'),
        (NAMESAKES, [Person("Jan Kowal", None, "7002")], "has the name of rows 2 and 3"),
        (NAMESAKES, [Person("Jan Kowal", "7001"), Person("Jan Kowal")], "has the name of rows 2 and 3"),
        ("Name\nAdam Marek\nMarek Adam\n", [Person("Adam Marek")], "has the name of rows 2 and 3"),
        (NAMESAKES, [Person("Ala Nowak", "7001")], 'id of row 2 ("Jan Kowal"), but the name of row 4'),
        (MOODLE, [Person("Olek Bak", "0412")], 'id of row 2 ("Ala Nowak"), but the name of row 3'),
        (MOODLE, [Person("Ala Nowak", "0999")], 'name of row 2 ("Ala Nowak"), whose id is 0412'),
        (MOODLE, [Person("Ala Nowak", "ala2@example.com")], "whose id is ala@example.com"),
        (MOODLE.replace("0413", "412"), [Person("Ala Nowak", "0412")], "has the id of rows 2 and 3"),
        (MOODLE, [Person("Ewa Lis"), Person("Lis Ewa")], '"Ewa Lis" and "Lis Ewa" each fit row 4'),
        (MOODLE, [Person("ala", "0412"), Person("Ala Nowak")], "each fit row 2"),
        (WORKSHEET, [Person("Ala Nowak", None, "7002")], "but the name of row 2"),
        (WORKSHEET, [Person("Ala Nowak", None, "8001")], "whose id is 7001. Take the gradebook and the"),
        (WORKSHEET, [Person("Grupa A", None, "7002")], 'id of row 3 ("Olek Bąk"), but not the name'),
        (CANVAS, [Person("Jan Obcy", None, "101")], "but not the name"),
        (CANVAS, [Person("Ala Nowak", "0412", "102")], "has the id of rows 4 and 5"),
        (TWO_AT_CANVAS, [Person("Ala Nowak", None, "102")], "and another site's id"),
        (TWO_AT_MOODLE, [Person("nowakala", None, "7002")], "and another site's id"),
        ("ID,Name\n5,Ala Nowak\n", [Person("Jan Obcy", "5")], 'head them "Student number"'),
    ],
)
def test_any_doubt_is_refused_with_the_people_and_the_rows(export, people, cause):
    with pytest.raises(InvalidInput) as refusal:
        rows(export, *people)
    assert cause in str(refusal.value)


def test_a_refusal_is_short_and_prints_no_control_character():
    export = "Name,Nr albumu\n" + "".join(f"Ala,{n}\n" * 2 for n in range(30))
    with pytest.raises(InvalidInput) as refusal:
        rows(export, *(Person("Ala\x1b[2J", str(n)) for n in range(30)))
    assert str(refusal.value).endswith("\nAnd 20 more.")
    assert "\x1b" not in str(refusal.value)


@pytest.mark.parametrize(
    ("export", "files"),
    [
        (
            TWO_AT_MOODLE,
            ["Ala Nowak_7002_assignsubmission_file_a.py", "Ewa Lis_7003_assignsubmission_file_b.py"],
        ),
        (TWO_AT_CANVAS, ["nowakala_LATE_102_5501_a.py", "lisewa_103_5502_b.py"]),
    ],
    ids=["moodle", "canvas"],
)
def test_a_sites_download_finds_its_rows_in_that_sites_export(export, files, tmp_path):
    for name in files:
        (tmp_path / name).touch()
    students = sorted(read_download(tmp_path, tmp_path).students, key=lambda student: student.site_id)
    assert rows(export, *(Person(one.name, None, one.site_id) for one in students)) == [1, 2]
