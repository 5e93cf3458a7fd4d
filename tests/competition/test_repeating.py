"""When a weekly tournament is next held."""

import random
import subprocess
import sys
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from mookao.competition.repeating import Repeat, zone_named
from mookao.rules.errors import InvalidInput
from mookao.rules.times import read_time, write_time


def weeks_after(first, zone, count):
    repeat, found = Repeat.starting(read_time(first), "week", zone), []
    for _ in range(count):
        repeat = repeat.next_after(0)
        found.append(write_time(repeat.starts_at)[5:16])
    return found


@pytest.mark.parametrize(
    ("first", "zone", "later_in_utc"),
    [
        ("2027-03-26T20:00+01:00", "Europe/Warsaw", ["04-02T18:00", "04-09T18:00"]),
        ("2027-10-29T20:00+02:00", "Europe/Warsaw", ["11-05T19:00", "11-12T19:00"]),
        ("2027-03-21T02:30+01:00", "Europe/Warsaw", ["03-28T01:30", "04-04T00:30"]),  # skipped: 03:30, once
        ("2027-10-24T02:30+02:00", "Europe/Warsaw", ["10-31T00:30", "11-07T01:30"]),  # doubled: the first
        ("2027-10-31T02:30+01:00", "Europe/Warsaw", ["11-07T01:30", "11-14T01:30"]),  # begun at the second
        ("2027-03-28T20:00+11:00", "Australia/Lord_Howe", ["04-04T09:30", "04-11T09:30"]),
        ("2027-03-26T20:00Z", "UTC", ["04-02T20:00", "04-09T20:00"]),
    ],
)
def test_the_local_time_stays_when_the_clocks_change(first, zone, later_in_utc):
    assert weeks_after(first, zone, 2) == later_in_utc


def test_after_any_absence_the_next_is_the_first_to_come_and_has_not_drifted():
    rng, week = random.Random(33), 7 * 86_400_000
    for zone in ("Europe/Warsaw", "America/Santiago", "Asia/Kathmandu", "Pacific/Chatham") * 25:
        first = datetime(2027, 1, rng.randint(1, 31), rng.randint(5, 22), 15, tzinfo=ZoneInfo(zone))
        starts_at = round(first.timestamp() * 1000)
        back_at = starts_at + rng.randrange(200 * week)
        later = Repeat.starting(starts_at, "week", zone).next_after(back_at).starts_at
        local = datetime.fromtimestamp(later / 1000, ZoneInfo(zone))
        assert (local.weekday(), local.time()) == (first.weekday(), first.time())
        assert 0 < later - back_at <= week + 3_600_000


@pytest.mark.parametrize(
    "name", ["Europe", "europe/warsaw", "../UTC", "/etc/localtime", "localtime", "zone.tab"]
)
def test_only_a_zones_name_is_taken(name):
    with pytest.raises(InvalidInput, match="is not a time zone"):
        zone_named(name)


def test_zones_are_known_on_a_system_that_has_none():
    script = "import zoneinfo, mookao.competition.repeating as r; zoneinfo.reset_tzpath([]); "
    script += "print(r.zone_named('Europe/Warsaw'))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "Europe/Warsaw"
