"""Which turn a slow bot is given next. The clock is the test's own, so nothing here depends on speed."""

import threading
from types import SimpleNamespace

import pytest

from mookao_sdk.runner import pace, seats, thinkers
from tests.support.sdk import DRAW


class Games:
    """Each has a turn on offer at all times, as against a quick opponent."""

    def __init__(self, count, thought, turn_seconds=2):
        self.now, self.thought, self.turn_seconds = 0.0, thought, turn_seconds
        self.thinkers = thinkers.Thinkers(1, threading.Event())
        self.seats = [seats.Seat(self.bot, f"g{number}", 0) for number in range(count)]
        self.made = self.late = self.most_missed = self.largest_batch = 0

    def bot(self, hand):
        self.now += self.thought(hand)
        return DRAW

    def offer(self, seat, at):
        hand = {"turn_token": "t", "version": 1, "seconds_left": at + self.turn_seconds - self.now}
        self.thinkers.add(seats.Job(seat, hand, self.now))

    def play(self, seconds):
        timing_out = [(0, seat) for seat in self.seats]
        while self.now < seconds:
            for at, seat in [pair for pair in timing_out if pair[0] <= self.now]:
                timing_out.remove((at, seat))
                self.offer(seat, at)
            self.thinkers.think()
            self.now += 0.005
            self.largest_batch = max(self.largest_batch, sum(bool(job.move) for job in self.thinkers.done))
            while self.thinkers.done:
                job = self.thinkers.done.popleft()
                is_made = bool(job.move) and self.now <= job.due_at
                self.made, self.late = self.made + is_made, self.late + (bool(job.move) and not is_made)
                job.seat.missed = 0 if is_made else job.seat.missed + 1
                self.most_missed = max(self.most_missed, job.seat.missed)
                timing_out.append((self.now if is_made else job.due_at, job.seat))


@pytest.fixture
def games(monkeypatch):
    def make(*args):
        made = Games(*args)
        for module in (pace, seats, thinkers):
            monkeypatch.setattr(module, "time", SimpleNamespace(monotonic=lambda: made.now))
        return made

    return make


def test_a_bot_with_too_many_games_wastes_no_decision_and_spreads_its_time_outs(games):
    ten = games(10, lambda hand: 0.3)
    ten.play(120)
    assert (ten.late, ten.largest_batch, ten.most_missed) == (0, 1, 1)
    assert ten.made > 0.95 * 120 / 0.3


def test_a_bot_that_can_keep_up_or_that_goes_by_the_clock_misses_nothing(games):
    for count, thought in ((6, lambda hand: 0.3), (10, lambda hand: hand["seconds_left"] / 10)):
        played = games(count, thought)
        played.play(60)
        assert played.most_missed == 0


def test_a_bot_that_was_too_slow_for_a_while_is_asked_again(games):
    one = games(3, lambda hand: 3 if one.now < 30 else 0.01)
    one.play(40)
    assert one.made > 100


@pytest.mark.parametrize(
    ("thought", "advice"), [(0.3, ("--parallel 5", "--threads 2", "--max-games 5")), (3, ("sooner",))]
)
def test_it_says_once_what_would_help(caplog, thought, advice):
    slow = pace.Pace(threads=1)
    for _ in range(5):
        slow.took(thought)
        slow.missed("g1", 2, games=10)
    [said] = caplog.messages
    assert all(words in said for words in advice)


def test_a_turn_whose_clock_is_stopped_keeps_its_time_and_its_place(games):
    three = games(3, lambda hand: 1)
    for _ in range(5):
        three.thinkers.pace.took(1)
    stopped = {"turn_token": "t", "version": 1, "seconds_left": 0.5, "table": {"clock_stopped": True}}
    for seat in three.seats[:2]:
        three.thinkers.add(seats.Job(seat, dict(stopped), three.now))
    three.now += 3600
    three.turn_seconds = 10
    three.offer(three.seats[2], three.now)
    for _ in range(3):
        three.thinkers.think()
    done = [(job.seat.game_id, job.move, job.hand["seconds_left"]) for job in three.thinkers.done]
    assert done == [("g0", DRAW, 0.5), ("g1", DRAW, 0.5), ("g2", DRAW, 8)]
