"""Which copy of a bot the pool lends."""

import os
from contextlib import ExitStack

from mookao_sdk.bots.bot_process import BotProcess
from mookao_sdk.bots.launch import command_bot
from mookao_sdk.bots.pool import Pool

ECHO = command_bot("cat")


def test_a_seat_stays_with_the_copy_that_knows_it_and_a_new_seat_gets_the_least_busy():
    with Pool(os.environ) as pool:
        bot = BotProcess(ECHO, pool, 60)
        other = pool.add_copy(bot)

        def lent_to(game_id):
            with pool.lent(bot, (game_id, 0)) as copy:
                copy.seats.add((game_id, 0))
                return copy

        assert list(map(lent_to, "abcbab")) == [bot, other, bot, other, bot, other]


def test_a_bot_in_many_games_gets_more_copies_and_only_so_many_are_kept(monkeypatch):
    monkeypatch.setattr("mookao_sdk.bots.pool._PATIENCE_SECONDS", 0)
    with Pool(os.environ, most_spares=1) as pool:
        bot = BotProcess(ECHO, pool, 60)
        with ExitStack() as loans:
            copies = [loans.enter_context(pool.lent(bot)) for _ in range(4)]
            assert [copy.play({"game": number}) for number, copy in enumerate(copies)] == [
                {"game": number} for number in range(4)
            ]
            assert len(pool.processes) == 4
        assert len(pool.processes) == 2


def test_when_memory_is_low_a_copy_is_stopped_unless_it_is_in_a_game():
    with Pool(os.environ, is_memory_low=lambda: True) as pool:
        bot = BotProcess(ECHO, pool, 60)
        for seats, running in (({("a", 0)}, 1), (set(), 0)):
            with pool.lent(bot) as copy:
                copy.play({})
                copy.seats = seats
            assert len(pool.processes) == running
