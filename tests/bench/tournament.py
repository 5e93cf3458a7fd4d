"""200 house bots play 10,000 games: what each quarter of them costs, and what reading the standings does."""

import time

from mookao.lab.verify import verify
from tests.bench import scripted
from tests.bench.measuring import cpu_seconds, durable_server, percentile, report
from tests.support.tournaments import Event

ENTRANTS = 200
QUARTER = 2500


def as_games_pile_up(_):
    with durable_server() as server:
        # It pauses after each round, so that every reading is taken at rest.
        settings = {
            "table_size": 4,
            "rounds": 4,
            "games_per_table": 50,
            "parallel_games": 4,
            "auto_advance": False,
        }
        event = Event(server, bots=ENTRANTS, ruleset="mookao", rules={}, **settings)
        standings = [[scripted.http(f"{event.path}/standings")] * 40]
        for quarter in range(1, 5):
            began, cpu, memory = (
                time.monotonic(),
                cpu_seconds(server),
                server.redis.info("memory")["used_memory"],
            )
            event.do("start" if quarter == 1 else "resume")
            while event.now()["progress"]["games_finished"] < quarter * QUARTER:
                time.sleep(0.25)
            seconds, spent = time.monotonic() - began, cpu_seconds(server).total() - cpu.total()
            grown = server.redis.info("memory")["used_memory"] - memory
            while event.now()["status"] == "running":  # after the last, it seals the archive
                time.sleep(0.25)
            ours = sum(p.memory_info().rss for p in server.family() if "redis" not in p.name())
            print(
                f"to {quarter * QUARTER:>6,} games: {seconds:.0f} s, {spent:.0f} s of CPU, "
                f"{grown / 1e6:.0f} MB more in Redis, {ours / 1e6:.0f} MB in our processes, "
                f"standings in {percentile(scripted.send(server.port, standings), 0.5) * 1000:.0f} ms"
            )
        report("from the last game to the digest", [time.monotonic() - began - seconds], " s")
        began = time.monotonic()
        archive = server.anybody.session.get(f"{server.url}{event.path}/archive").content
        report(f"downloading its archive of {len(archive) / 1e6:.0f} MB", [time.monotonic() - began], " s")
        began = time.monotonic()
        assert verify(archive).games == 4 * QUARTER
        report("verifying it", [time.monotonic() - began], " s")
