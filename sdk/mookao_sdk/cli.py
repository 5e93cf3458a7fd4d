"""The `mookao-bot` command."""

import argparse
import io
import logging
import os
import re
import signal
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from datetime import datetime
from importlib.util import find_spec
from pathlib import Path

from mookao_sdk.bots.code import BotCode
from mookao_sdk.bots.faults import BotFailed
from mookao_sdk.bots.online import running_bot
from mookao_sdk.bots.packing import version_of
from mookao_sdk.bots.python.errors import NoSuchBot
from mookao_sdk.client import Client
from mookao_sdk.errors import MookaoError, printable
from mookao_sdk.live.extra import require_extra
from mookao_sdk.one_game import is_over
from mookao_sdk.records import RecordFolder
from mookao_sdk.retries import log
from mookao_sdk.routes.base import DEFAULT_URL
from mookao_sdk.runner.loop import MAX_THREADS
from mookao_sdk.runner.schedule import NewGame
from mookao_sdk.submit import submit
from mookao_sdk.types import Hand
from mookao_sdk.version import __version__

_TIME = re.compile(r"2\d{3}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z")  # as the server writes one


def _count(most: int, least: int = 1) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not (text.isdecimal() and len(text) < 12 and least <= int(text) <= most):
            raise argparse.ArgumentTypeError(f"must be a whole number from {least} to {most:,}")
        return int(text)

    return read


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "mookao-bot",
        description="Play every turn in every game of one player, until Ctrl-C.",
        epilog="Try: mookao-bot bot.py --register Gosia --against greedy --games 10. "
        "To hand a bot in to a club instead: mookao-bot submit bot.py",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("bot", help='file.py, file.py:name, package.module:name, a folder, a zip, or "cmd:node bot.mjs"')
    add("--url", help=f"the server (default: MOOKAO_URL, or {DEFAULT_URL})")
    who = parser.add_mutually_exclusive_group().add_argument
    who("--token", help="the player's token (default: MOOKAO_TOKEN, which other users can't see)")
    who("--register", metavar="NAME", help="play as a new player, and print its token")
    add("--threads", type=_count(MAX_THREADS), default=1, metavar="N", help="decisions at once (default: 1)")
    add("--strict", action="store_true", help="stop at the first exception or illegal move")
    add("--live", action="store_true", help="play on one WebSocket, which costs the server less")
    add("--managed", action="store_true", help="play for your managed players too")
    add(
        "--max-games",
        type=_count(10_000, least=0),
        metavar="N",
        help="the most tournament and ladder games that this player gets at once; it stays set; 0 unsets it",
    )
    add("--games", type=_count(10**9), metavar="N", help="stop when N games have ended")
    add(
        "--records",
        metavar="DIR",
        help="save each game's record as DIR/GAME_ID.json, for `mookao replay`; exit with 1 if that fails",
    )
    add("--quiet", action="store_true", help="log only what goes wrong")
    add("--version", action="version", version=f"mookao-bot {__version__}")
    finding = parser.add_argument_group("finding games")
    how = finding.add_mutually_exclusive_group().add_argument
    how("--against", action="append", metavar="BOT", help="start games with this house bot; may be repeated")
    how("--matchmaking", action="store_true", help="join rated games with other players")
    how("--join", metavar="GAME_ID", help="take an open seat in this game, and stop at its end")
    how("--ladder", metavar="ID", help="enter this ladder, and play there while this command runs")
    add = finding.add_argument
    add("--bot-version", metavar="NAME", help="for --ladder (default: a hash of the bot's files)")
    add("--ruleset", help="for --against and --matchmaking (default: mookao)")
    add("--parallel", type=_count(2000), metavar="N", help="for the same: games at once (default: 1)")
    add("--club", metavar="ID", help="for the same: play in this club, and meet only its members")
    add("--table-size", type=_count(32), metavar="N", help="for --matchmaking (default: 2)")
    add("--pool", metavar="ID", help="for --matchmaking: queue in this pool, with its rules")
    add("--join-code", metavar="CODE", help="for --join, if the game has one")
    return parser


def _read_arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = _parser()
    args = parser.parse_args(argv)
    if args.register is None and not (args.token or os.environ.get("MOOKAO_TOKEN", "")).strip():
        parser.error("give --token or set MOOKAO_TOKEN; or make a new player with --register NAME")
    if (args.ruleset or args.parallel) and not (args.against or args.matchmaking):
        parser.error("--ruleset and --parallel need --against or --matchmaking")
    if args.club is not None and not (args.against or args.matchmaking):
        parser.error("--club needs --against or --matchmaking; a club's tournaments are played without it")
    if (args.table_size or args.pool is not None) and not args.matchmaking:
        parser.error("--table-size and --pool need --matchmaking")
    if args.join_code and not args.join:
        parser.error("--join-code needs --join")
    if args.bot_version is not None and not args.ladder:
        parser.error("--bot-version needs --ladder")
    if args.ladder and args.register is not None:
        parser.error("--ladder is for a club's member, so it needs that member's token, and not --register")
    if args.join and args.games:
        parser.error("--join plays one game, so it takes no --games")
    return args


def main(argv: Sequence[str] | None = None) -> int:
    words = sys.argv[1:] if argv is None else list(argv)
    is_submit = _is_submit(words)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # or a bot that prints ♥ would fail on Windows
    for stop_signal in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop_signal, signal.default_int_handler)
    try:
        return submit(words[1:]) if is_submit else _run(_read_arguments(words))
    except KeyboardInterrupt:
        return 130 if is_submit else 0
    except (NoSuchBot, MookaoError) as error:
        print(f"mookao-bot: {_TIME.sub(_by_the_local_clock, str(error))}", file=sys.stderr)
        return 1


def _by_the_local_clock(time: re.Match[str]) -> str:
    return datetime.fromisoformat(time[0]).astimezone().strftime("%Y-%m-%d %H:%M %Z")


def _is_submit(words: list[str]) -> bool:
    """With no path after it, `submit` may be the name of a bot's module or folder."""
    if words[:1] != ["submit"]:
        return False
    is_a_bot = os.path.exists("submit") or os.path.exists("submit.py") or find_spec("submit")
    return not is_a_bot or bool(_parser().parse_known_args(words)[1])


def _run(args: argparse.Namespace) -> int:
    if args.live:
        require_extra()  # before the bot is loaded, or a player is made
    started_in = Path.cwd()
    records = None if args.records is None else RecordFolder(args.records)
    with ExitStack() as stack:
        try:
            bot, modules = stack.enter_context(running_bot(args.bot, args.threads))
        except BotFailed as failure:
            raise MookaoError(f"{args.bot} {failure.what}\n{failure.trace}".strip()) from None
        version = args.ladder and (args.bot_version or version_of(args.bot, started_in, modules))
        _play(args, bot, version, records)
    return 0


def _play(args: argparse.Namespace, bot: BotCode, version: str, records: RecordFolder | None) -> None:
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    log.setLevel(logging.WARNING if args.quiet else logging.INFO)
    try:
        # A short allowance: while a new game is being asked for, no move is made.
        client = Client(args.url, "" if args.register is not None else args.token or None, retry_seconds=5)
    except ValueError as error:
        raise MookaoError(error) from None
    if args.register is not None:
        client = Client.register(client.url, args.register, retry_seconds=client.retry_seconds)
        print(f"Registered. To be this player again, set MOOKAO_TOKEN={client.token}", flush=True)
    if args.ladder:
        entered = client.enter_ladder(args.ladder, version)
        log.info(
            "On the ladder as version %s, which has %d games.",
            printable(entered["version"]),
            entered["games"],
        )
    log.info("Playing at %s. Ctrl-C stops.", client.url)
    tally, joined = Counter[str](), set[str]()

    def on_finished(hand: Hand) -> None:
        joined.discard(hand["game_id"])
        places = hand["result"].get("counted_places", hand["result"]["places"]) if hand["result"] else []
        outcome = f"place {places[hand['seat']]} of {len(places)}" if places else printable(hand["status"])
        if places:
            tally["played"] += 1
            tally["won"] += places[hand["seat"]] == 1
        if records and (path := records.save(client, hand["game_id"])):
            outcome += f", in seat {hand['seat']} of {printable(path)}"
        log.info("Game %s: %s", hand["game_id"], outcome)

    try:
        client.run_bot(
            bot,
            threads=args.threads,
            strict=args.strict,
            live=args.live,
            managed=args.managed,
            max_games=args.max_games,
            on_finished=on_finished,
            new_game=_game_finder(client, args, joined),
            parallel=args.parallel or 1,
            games=1 if args.join else args.games,
        )
    except Exception as error:
        if isinstance(error, MookaoError) or not args.strict:
            raise
        raise MookaoError(f"stopped by {printable(repr(error))}") from None  # its traceback is in the log
    finally:
        _leave_waiting_games(client, joined)
    print(f"Won {tally['won']} of {tally['played']}.", flush=True)
    if records:
        records.finish(client)


def _game_finder(client: Client, args: argparse.Namespace, joined: set[str]) -> NewGame | None:
    ruleset = args.ruleset or "mookao"

    def join() -> Hand:
        hand = client.join_game(args.join, join_code=args.join_code)
        if is_over(hand):
            raise MookaoError(f"Game {hand['game_id']} is over.")
        return hand

    def match() -> Hand:
        wanted = ruleset if args.pool is None else args.ruleset
        hand = client.find_game(wanted, args.table_size, pool_id=args.pool, club_id=args.club, another=True)
        joined.add(hand["game_id"])
        if hand["status"] == "waiting":
            log.info("Game %s: waiting for players", hand["game_id"])
        return hand

    if args.matchmaking:
        return match
    if args.against:
        seats = ["me", *(f"bot:{name.removeprefix('bot:')}" for name in args.against)]
        return lambda: client.create_game(ruleset, seats, club_id=args.club)
    return join if args.join else None


def _leave_waiting_games(client: Client, joined: set[str]) -> None:
    """Otherwise the next player to come would be matched with a bot that is gone."""
    for game_id in joined:
        with suppress(MookaoError):
            client._with(retry_seconds=0, timeout=2).leave_game(game_id)
