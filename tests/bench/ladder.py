"""A class-sized ladder of bots that are handed in, and its standings as its games pile up."""

import random
import time
from contextlib import ExitStack

from mookao.clock import now_ms
from mookao.rules.draft import Draft
from mookao.rules.game import Seat, new_game
from mookao.service.ladders import rating
from mookao.store.games.ended import WholeGame
from mookao.store.ids import make_id_beside, new_dedup_id
from mookao.store.ladders import queries
from mookao.store.redis.commit import encode
from tests.bench.history import FEW, installation, milliseconds
from tests.bench.league import SHEDS
from tests.bench.measuring import cpu_seconds, durable_server, report, report_ratio
from tests.support.games import send
from tests.support.ladders import Ladder, hand_in, host_process
from tests.support.processes import eventually

STUDENTS = 60
VERSIONS = 10  # of each, in the large ladder


def sixty_submissions(options):
    with durable_server() as server:
        ladder = Ladder(server, rules={}, versions_per_day=1000)
        students = {f"Student {n}": ladder.club.add(f"Student {n}") for n in range(STUDENTS)}
        with host_process(ladder.club) as host:
            began = time.monotonic()
            for number, student in enumerate(students.values()):
                hand_in(ladder.club, student, SHEDS.format(chance=number / STUDENTS))
            for games in (2000, 10_000, 20_000, 29_000):
                while ladder.get()["games_finished"] < games:
                    time.sleep(1)
                own, *bots = (process.memory_full_info().pss / 2**20 for process in host.family())
                report(f"After {games:,} games: the host's memory", [own], " MB")
                report("  its bots', with their sandboxes", [sum(bots)], " MB")
            ladder.wait_for_ranks(*students, seconds=600)
            report(
                "60 submissions, from sending them to 1,000 MooKao games each",
                [time.monotonic() - began],
                " s",
            )
            used = cpu_seconds(server)
            used["host"] = sum(host.family()[0].cpu_times()[:2])
            used["bots"] = sum(sum(process.cpu_times()[:4]) for process in host.family()[1:])
            for role, seconds in used.items():
                report(
                    f"  CPU for a game: {role}", [1000 * seconds / ladder.get()["games_finished"]], " ms", 1
                )
            took = [_new_version(ladder, students["Student 0"], run) for run in range(options.runs)]
            report("A new version, from sending it to 1,000 games in the standings", took, " s")
        assert {(row["faults"], row["timeouts"]) for row in ladder.standings().values()} == {(0, 0)}


def _new_version(ladder, student, run):
    began, version = (
        time.monotonic(),
        hand_in(ladder.club, student, SHEDS.format(chance=run) + " " * run)["version"],
    )
    eventually(
        lambda: (v := ladder.versions(student)[-1])["version"] == version and v["games"] >= 1000, seconds=900
    )
    return time.monotonic() - began


def as_games_pile_up(options):
    for kind in options.databases:
        print(f"{kind}, {options.games:,} games beside {FEW:,}:")
        with ExitStack() as stack:
            ladders, fits = [], []
            for count in (FEW, options.games):
                server, _ = stack.enter_context(installation(kind, "web", durable=False))
                ladders.append(ladder := Ladder(server, table_size=4, versions_per_day=VERSIONS))
                _fill(server, ladder, count)
                began = time.monotonic()
                rating.refresh(server.backend, ladder.id)
                fits.append(time.monotonic() - began)
                assert all(row["rating"] for row in ladder.standings().values())
            for route in ("standings", "crosstable"):
                runs = [
                    [milliseconds(one.admin, f"{one.path}/{route}") for one in ladders]
                    for _ in range(options.runs)
                ]
                few, many = zip(*runs, strict=True)
                report(f"  The {route}", many, " ms", 1)
                report_ratio("    ratio", many, few)
            report("  The worker's fit of all 601 versions", [fits[1]], " s", 2)
            report_ratio("    ratio", fits[1:], fits[:1])


def _fill(server, ladder, count):
    """Games of three resignations, written as the worker writes any. Each student has 10 versions in turn."""
    students = [ladder.club.add(f"Student {number}") for number in range(STUDENTS)]
    for version in range(VERSIONS):
        for student in students:
            ladder.enter(student, str(version))
        entrants = queries.entrants(server.backend.db, ladder.id)
        for _ in range(count // VERSIONS // 100):
            server.backend.history.games.add([_game(ladder, random.sample(entrants, 4)) for _ in range(100)])


def _game(ladder, entrants):
    game_id, of = (
        make_id_beside(ladder.id, "g", new_dedup_id()),
        {"ladder_id": ladder.id, "club_id": ladder.club.id},
    )
    draft = Draft.new(new_game(game_id, "mookao", 4, "0", now_ms(), **of))
    for number, entrant in enumerate(entrants):
        draft.seat(number, Seat(entrant.player_id, bot=entrant.bot, version=entrant.version.number))
    for number in range(3):
        send(draft, number, {"type": "resign"})
    return WholeGame(draft.game, list(map(encode, draft.moves)), list(map(encode, draft.events)))
