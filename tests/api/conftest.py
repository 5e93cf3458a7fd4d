import pytest


@pytest.fixture
def ala(any_server):
    return any_server.register("Ala")


@pytest.fixture
def olek(any_server):
    return any_server.register("Olek")


@pytest.fixture
def anybody(any_server):
    return any_server.anybody


@pytest.fixture
def duel(ala, olek):
    """Makes a Makao game of Ala against Olek from a position, with Ala to move."""

    def make(hands=("5H 6H 7H 8C", "5D 10H 7D 8D"), top="9H", ruleset="makao", draw_pile="", **settings):
        setup = {"hands": [hand.split() for hand in hands], "top": top, "draw_pile": draw_pile.split()}
        game_id = ala.create(ruleset, ["me", "open"], setup=setup, **settings)
        olek.join(game_id)
        return game_id

    return make
