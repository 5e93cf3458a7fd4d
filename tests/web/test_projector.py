"""No name on a projector is cut or overlapped."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.names import full_names
from tests.support.processes import eventually
from tests.support.server import Caller

pytestmark = pytest.mark.second_stage

SCREENS = [{"width": 1024, "height": 768}, {"width": 1280, "height": 720}, {"width": 1920, "height": 1080}]
PAGE_MS = 8000

LOOK = Path(__file__).with_name("names_on_screen.js").read_text()


def check_every_page(wall, wanted):
    """`wanted` has the names that each place must show, sooner or later, on every screen."""
    for screen in SCREENS:
        wall.page.set_viewport_size(screen)
        seen = {place: set() for place in wanted}
        for _ in range(6):
            wall.page.clock.run_for(50)
            wall.page.screenshot(
                clip={"x": 0, "y": 0, "width": 1, "height": 1}
            )  # a frame, so that it has refitted
            for place, name, is_readable in wall.page.evaluate(LOOK):
                assert is_readable, (screen, place, name)
                seen[place].add(name)
            assert wall.page.evaluate("document.documentElement.scrollHeight <= innerHeight")
            if seen == wanted:
                break
            wall.page.clock.fast_forward(PAGE_MS)
        assert seen == wanted, screen


@pytest.mark.parametrize(("count", "table_size", "language"), [(8, 4, "pl"), (40, 2, "en")])
def test_a_tournament_from_its_entries_to_its_winners(server, visit, count, table_size, language):
    teacher, names = server.register(), full_names(count)
    asked = {"name": "O Złoty Dzwonek klas czwartych", "ruleset": "makao", "rounds": 1, "entry": "open"}
    cup = teacher.post("/v1/tournaments", asked | {"table_size": table_size, "games_per_table": 1})["id"]
    path = f"/v1/tournaments/{cup}"
    entered = teacher.post(f"{path}/roster", data="\n".join(names).encode())["items"]
    wall = visit("/healthz", teacher)
    wall.page.clock.install()
    wall.open(f"/?tournament={cup}&lang={language}")(".projector-key").click()
    wall.page.reload()
    wall(".wall .qr").wait_for()
    expect(wall(".organiser")).to_have_count(0)
    check_every_page(wall, {"list": set(names)})

    teacher.post(f"{path}/start", expect=200)
    wall(".table-box").first.wait_for()
    check_every_page(wall, {"list": set(names), "table-box": set(names)})

    tables = teacher.get(f"{path}/rounds")["items"][0]["tables"]
    tokens = {one["id"]: one["token"] for one in entered}
    for loser in (Caller(server.url, tokens[one]) for table in tables for one in table["entrants"][1:]):
        [game] = eventually(lambda loser=loser: loser.get("/v1/games", mine="true")["items"], "a game")
        loser.post(f"/v1/games/{game['id']}/moves", {"move": {"type": "resign"}})
    wall(".wall .digest").wait_for()
    winners = [row["name"] for row in teacher.get(f"{path}/standings")["items"] if row["rank"] == 1]
    tie = wall(".champion strong").inner_text()
    assert len(winners) == len(tables)
    assert all(name in tie for name in winners[:5])
    check_every_page(wall, {"list": set(names), "champion": {tie}})
    wall.forgive("favicon")


def test_a_long_ladder_turns_its_own_pages(visit, new_ladder):
    ladder, names = new_ladder(), full_names(40)
    for name in names:
        ladder.add(name)
    wall = visit("/healthz", ladder.admin)
    wall.page.clock.install()
    wall.open(f"/?ladder={ladder.id}&projector")(".projected-row").first.wait_for(state="attached")
    check_every_page(wall, {"list": {*names, "greedy"}})
    wall.forgive("favicon")
