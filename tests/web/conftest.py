import pytest
from playwright.sync_api import sync_playwright

from tests.support.browser import Visitor
from tests.support.processes import program

KEEP_OFF_THE_NETWORK = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]
NO_WEBGL = "--disable-software-rasterizer"  # no page uses it, and it takes time to start


# Not for the session: while Playwright runs, no other test in this process can start an event loop.
@pytest.fixture(scope="package")
def browser():
    path = program("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=[*KEEP_OFF_THE_NETWORK, NO_WEBGL])


@pytest.fixture
def visit(browser, server):
    """Opens an address in a new browser. The test fails if any of them saw a fault."""
    visitors = []

    def visit(address, player=None, at=server, **settings):
        visitors.append(Visitor(browser, at.url, player, **settings))
        return visitors[-1].open(address)

    yield visit
    faults = [fault for visitor in visitors for fault in visitor.faults]
    for visitor in visitors:
        visitor.context.close()
    assert faults == []


@pytest.fixture
def sit(server, visit):
    """A laid-out game with a browser in seat 0. `table.rival` holds every other seat, by the API."""

    def sit(ruleset, hands, top, draw_pile=(), first_seat=0, at=server, rules=None, **settings):
        player, rival = at.register("Gosia"), at.register("Kuba")
        setup = {"hands": [hand.split() for hand in hands], "top": top, "draw_pile": list(draw_pile)}
        seats = ["open"] + ["me"] * (len(hands) - 1)
        game_id = rival.create(ruleset, seats, setup=setup, first_seat=first_seat, rules=rules or {})
        player.join(game_id)
        table = visit(f"/?game={game_id}", player, at, **settings)
        table.game_id, table.rival = game_id, rival
        table.moves = lambda: [logged["move"] for logged in at.anybody.moves(game_id)]
        table(".hand").wait_for()
        return table

    return sit
