"""A lecturer gives extensions, hands in for students, and reads who was late and whose files are alike."""

import hashlib
import re
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count

import pytest

from tests.support.clubs import Club
from tests.support.ladders import Host, hand_in
from tests.support.processes import eventually


@pytest.fixture
def club(server):
    return Club(server)


@pytest.fixture
def command(run, club):
    def command(name, *words, token=club.admin.token, **options):
        return run("club", name, club.id, *words, "--url", club.server.url, "--token", token, **options)

    return command


def test_an_extension_is_given_shown_and_taken_back(club, command):
    ala, deadline = club.add("Ala Nowak", external_id="0417"), partial(command, "deadline")
    deadline("2020-01-31")
    given = deadline("2999-02-07 20:00", "--member", "0417")
    assert re.match(r"Ala Nowak \[0417\] has a deadline of their own: 2999-02-07 20:00 .* 2020-01-31", given)
    hand_in(club, ala, "1")
    for printed in (command("submissions"), deadline("2020-02-01")):
        assert "With a deadline of their own (1):\n  Ala Nowak [0417]: 2999-02-07 20:00" in printed
        assert "late" not in printed
    assert "say `club`" in deadline("never", "--member", "0417", expect=2)
    assert "give --member" in deadline("club", expect=2)
    assert "no member" in deadline("club", "--member", "", expect=1)
    assert "Only an admin" in deadline("2999-12-31", "--member", "Ala Nowak", token=ala.token, expect=1)
    assert "has no deadline of their own" in deadline("club", "--member", "ala nowak")
    assert re.search(r"Ala Nowak .* checking .*, late *\n", listed := command("submissions"))
    assert "of their own" not in listed


def test_an_admin_hands_in_for_a_member_and_learns_of_the_check(club, command, tmp_path):
    club.add("Ala"), command("deadline", "2020-01-31")
    (tmp_path / "ala.py").write_text("def play(hand): ...")
    assert "There is no file or folder" in command("hand-in", "Ala", "lost.py", expect=1)
    assert "no member" in command("hand-in", "Ola", "ala.py", expect=1)
    said = command("hand-in", "Ala", "ala.py")
    assert re.match(r"Handed in ala.py for Ala as version \w{8}, after the deadline.\n.*No host", said, re.S)
    assert re.search(r"Ala .* checking .*, late, by Prowadząca", command("submissions"))
    host = Host(club)
    host.report({"id": host.check_in()["to_check"][0]}, passed=False)

    def check(passed):
        host.report({"id": eventually(lambda: host.check_in()["to_check"])[0]}, passed, "The log.")

    for passed, verdict in ((False, "Ala has no bot in play"), (True, "is now the bot of Ala")):
        with ThreadPoolExecutor(1) as pool:
            checking = pool.submit(check, passed)
            said = command("hand-in", "Ala", "ala.py", expect=int(not passed))
            checking.result()
        assert re.search(f"The log.\n.*{verdict}", said)


def namesakes():
    """Returns two different files of one size whose versions have the same name."""
    seen = {}
    for number in count():
        content = b"# %09d" % number
        if (other := seen.setdefault(hashlib.sha256(content).digest()[:4], content)) != content:
            return other, content


def test_identical_files_are_pointed_out_even_if_one_was_replaced(club, command):
    host = Host(club)
    ala, olek, ewa, iga, jan = map(club.add, ("Ala", "Olek", "Ewa", "Iga", "Jan"))
    for member, content in zip((iga, jan), namesakes(), strict=True):
        host.accept(member, "starter"), host.accept(member, content), host.accept(member, content)
    assert "Identical" not in command("submissions")
    host.accept(olek, "clever"), host.accept(olek, "cleverer")
    host.accept(ewa, "clever"), host.accept(ala, "clever")
    for printed in (command("submissions"), command("submissions", "--member", "Ala")):
        [remark] = re.findall(r"Identical files.*\n((?:  .*\n)+).*for a person to look at", printed)
        assert re.findall(r"  (\w+):", remark) == ["Olek", "Ewa", "Ala"]
