"""History at 10,000 games and at 1,000,000, on each database, and what keeping it adds to a move.

The games are 8 scripted ones, copied among 400 sets of players, with no append-only file and PostgreSQL's
`fsync` off. Requests meet a warm cache, and the two databases are measured at the same time.
"""

import random
import statistics
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack, contextmanager
from pathlib import Path

from mookao.clock import now_ms
from mookao.rules.draft import Draft
from mookao.rules.game import Seat, new_game
from mookao.service.games.lifecycle import secret_seed
from mookao.store.ids import new_dedup_id
from tests.bench import scripted, tables
from tests.bench.measuring import report, report_ratio
from tests.support.games import send
from tests.support.history import DAY
from tests.support.long_games import copy_of
from tests.support.postgres import Postgres
from tests.support.processes import RedisServer
from tests.support.server import Server

FEW = 10_000
PLAYERS = 1000
MODELS = 400


@contextmanager
def installation(kind, role="serve", durable=True):
    """The server, and its stores' processes."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        durability = {"appendfsync": "always"} if durable else {"appendonly": "no"}
        stores = [stack.enter_context(RedisServer(folder, **durability))]
        database = f"sqlite:///{folder}/history" if kind == "SQLite" else None
        if kind == "PostgreSQL":
            stores.append(stack.enter_context(Postgres(fsync="on" if durable else "off")))
            database = stores[-1].new_database()
        server = stack.enter_context(
            Server(stores[0].url, role=role, database=database, MOOKAO_REDIS_PREFIX="mookao")
        )
        yield server, stores
        assert server.faults() == []


def model_game(seed, player_ids):
    draft = Draft.new(
        new_game("model", "makao", 4, seed, now_ms() - 300 * DAY, rules={"max_moves": 60}, first_seat=0)
    )
    draft.game.settings.creator_id = player_ids[0]
    for number, player_id in enumerate(player_ids):
        draft.seat(number, Seat(player_id, dedup_id=new_dedup_id()))
    for seat, move in scripted.script(seed, 60):
        draft.now += random.randrange(500, 9000)
        send(draft, seat, move)
    draft.game.settings.seed = draft.game.position.seed = secret_seed()
    return draft


def fill(server, models, count):
    """Copies of real games, 20 s apart, through the server's own commit and the worker's own move."""
    games, began = server.backend.games, models[0].game.ended_at
    for start in range(0, count, 100):
        drafts = [
            copy_of(server, random.choice(models), ended_at=began + number * 20_000)
            for number in range(start, min(count, start + 100))
        ]
        games.add(drafts)
        games.move_to_history([draft.game.id for draft in drafts])


def disk_bytes(server, stores):
    url = server.config.database_url
    if url.startswith("sqlite"):
        file = Path(url.removeprefix("sqlite:///"))
        return sum(path.stat().st_size for path in file.parent.glob(f"{file.name}*"))
    return stores[1].run("SELECT pg_database_size(current_database())", url.rpartition("/")[2]).fetchone()[0]


def milliseconds(caller, path):
    """The median of 40 requests."""
    took = []
    for _ in range(40):
        began = time.perf_counter()
        caller.session.get(caller.url + path).raise_for_status()
        took.append((time.perf_counter() - began) * 1000)
    return statistics.median(took)


def export_memory(server, caller, marks):
    """The web process's megabytes when each of these numbers of records has arrived, and records a second."""
    web, found, began = server.family()[-1], [], time.monotonic()
    with caller.session.get(f"{server.url}/v1/history/export", stream=True) as answer:
        for count, _ in enumerate(answer.iter_lines(1 << 20), 1):
            if count in marks:
                found.append(web.memory_info().rss / 1e6)
            if count == marks[-1]:
                return found, count / (time.monotonic() - began)


def as_history_grows(options):
    for kind in options.databases:
        print(f"{kind}, {options.games:,} games beside {FEW:,}:")
        with ExitStack() as stack:
            sites = []
            for count in (FEW, options.games):
                server, stores = stack.enter_context(installation(kind, "web", durable=False))
                # One player sits in every game, with three of the others.
                player, others = server.register(), [server.register().id for _ in range(PLAYERS)]
                models = [
                    model_game(str(n % 8), [player.id, *random.sample(others, 3)]) for n in range(MODELS)
                ]
                before = stores[0].client.info("memory")["used_memory"]
                fill(server, models, count)
                in_redis = stores[0].client.info("memory")["used_memory"] - before
                middle = time.strftime("%FT%T", time.gmtime(models[0].game.ended_at / 1000 + count * 10))
                opponent = models[0].game.seats[1].player_id
                asked = {
                    "the latest page": "/v1/history",
                    "a page from the middle": f"/v1/history?until={middle}",
                    "a page of games won": "/v1/history?won=true",
                    "a page against one opponent": f"/v1/history?opponent_id={opponent}&limit=10",
                    "a player's stats": "/v1/players/me/stats",
                }
                sites.append((player, asked))
            report("  disk for each game", [disk_bytes(server, stores) / count / 1000], " KB", 2)
            report("  Redis for each game", [in_redis / count / 1000], " KB", 2)
            for what in asked:
                few, many = zip(
                    *([milliseconds(who, paths[what]) for who, paths in sites] for _ in range(options.runs)),
                    strict=True,
                )
                report(f"  {what}", many, " ms", 1)
                report_ratio("    beside the small one", many, few)
            marks = (1000, 10_000, min(count, 50_000))
            sizes, rate = export_memory(server, player, marks)
            for mark, size in zip(marks, sizes, strict=True):
                report(f"  the web process, {mark:,} records into an export", [size], " MB")
            report("  records exported a second", [rate])


def cost_of_keeping(options):
    runs = defaultdict(list)
    for _ in range(options.runs):
        for kind in (None, *options.databases):
            with installation(kind) as (server, stores):
                _, cost = tables.play_tables(server, 128, options.seconds * 2, stores)
                runs[kind].append(tables.server_cost(cost))
                # The worker and PostgreSQL do nothing else here, so no swing of the machine is in this.
                runs[kind, "share"].append(100 * cost["worker"] / tables.server_cost(cost))
    report("With no database: the worker's share of a move's CPU", runs[None, "share"], "%", 1)
    for kind in options.databases:
        report(f"{kind}: the worker's and the database's share", runs[kind, "share"], "%", 1)
        report_ratio(f"{kind}: a move's CPU beside that with no database", runs[kind], runs[None])
