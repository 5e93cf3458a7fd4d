"""Whether a move gets dearer as games pile up or grow long, and what a game takes in Redis."""

from mookao.clock import now_ms
from mookao.rules.draft import Draft
from mookao.rules.game import Seat, new_game
from mookao.service.games.lifecycle import secret_seed
from tests.bench import scripted
from tests.bench.history import installation
from tests.bench.measuring import cpu_seconds, durable_server, report, report_ratio
from tests.support.games import send
from tests.support.long_games import copy_of
from tests.support.processes import eventually

GAMES = 64
WINDOW = 150  # moves of each game that are measured


def store_games(server, player_ids, count, moves, finished):
    """Copies of one real game, written through the server's own commit."""
    rules = {"max_moves": moves} if finished else {}
    model = Draft.new(
        new_game("model", "makao", 4, "0", now_ms(), rules=rules, first_seat=0, turn_ms=86_400_000)
    )
    model.game.settings.creator_id = player_ids[0]
    for number, player_id in enumerate(player_ids):
        model.seat(number, Seat(player_id))
    for seat, move in scripted.script("0", moves):
        send(model, seat, move)
    model.game.settings.seed = model.game.position.seed = secret_seed()
    for first in range(0, count, 100):
        server.backend.games.add([copy_of(server, model) for _ in range(min(100, count - first))])
    eventually(lambda: not server.redis.info("persistence")["aof_rewrite_in_progress"], seconds=300)
    return model.game


def cost_of_a_move(server, player, first):
    """Server CPU for each move, from that move on, in batches of one move for each game."""
    games = [scripted.scripted_game(player, str(number % 8), first + WINDOW) for number in range(GAMES)]
    lead_up = [moves[at : min(at + 250, first)] for moves in games for at in range(0, first, 250)]
    scripted.send(
        server.port, [[scripted.http("/v1/turns", player.token, {"moves": m, "limit": 1}) for m in lead_up]]
    )
    eventually(lambda: not server.redis.info("persistence")["aof_rewrite_in_progress"], seconds=300)
    requests = [
        scripted.batch(player, moves) for moves in zip(*(moves[first:] for moves in games), strict=True)
    ]
    before = cpu_seconds(server).total()
    scripted.send(server.port, [requests])
    spent = cpu_seconds(server).total() - before
    for moves in games:
        player.delete(f"/v1/games/{moves[0]['game_id']}")
    return spent / (GAMES * WINDOW) * 1e6


def cost_as_things_grow(options):
    with durable_server() as small, durable_server() as large:
        players = {}
        for server, count in ((small, 1000), (large, 100_000)):
            # The measured player sits in every stored game. Half are over, and half wait for somebody else.
            players[server], other = server.register(), server.register()
            seated = [other.id, players[server].id, other.id, other.id]
            store_games(server, seated, count // 2, 60, finished=True)
            store_games(server, seated, count // 2, 0, finished=False)
            eventually(lambda s=server: not s.metric("mookao_queue_depth", queue="history"), seconds=600)
        few, many, late = [], [], []
        for _ in range(options.runs):
            few.append(cost_of_a_move(small, players[small], 10))
            many.append(cost_of_a_move(large, players[large], 10))
            late.append(cost_of_a_move(small, players[small], 4000))
    report("CPU for a move, from move 10, with 1,000 stored games", few, " µs")
    report_ratio("with 100,000 stored games", many, few)
    report_ratio("from move 4,000", late, few)


def memory_for_a_game(_):
    count = 5000
    with installation(None) as (server, [redis]):
        server.redis = redis.client
        seated = [server.register().id for _ in range(4)]
        for name, moves, finished in (
            ("a finished game of 60 moves, with no database", 60, True),
            ("a live game at move 30", 30, False),
        ):
            before = server.redis.info("memory")["used_memory"]
            assert store_games(server, seated, count, moves, finished).is_over == finished
            used = server.redis.info("memory")["used_memory"] - before
            report(f"Redis memory for {name}, indexes included", [used / count / 1000], " KB", 1)
