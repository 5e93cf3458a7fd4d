"""`mookao export`."""

import gzip
import json
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import click

from mookao.cli.client import connect, token_option, url_option
from mookao.cli.files import delimiter_option, new_file
from mookao.cli.organiser.target import find
from mookao.cli.terminal import counted, printable, terminal
from mookao.competition.scoring import game_scores
from mookao.csv_out import Delimiter, Value, csv_lines
from mookao.json_values import Json
from mookao.rules.registry import RULESETS

COLUMNS = (
    *("game_id", "ended_at", "ruleset", "status", "rated", "tournament_id", "seats", "moves"),
    *("seat", "player_id", "name", "bot", "place", "won", "score", "exit", "timeouts"),
    *("faults", "version"),
)
_ENDINGS = (".ndjson", ".ndjson.gz", ".csv")


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
@click.option("--player-id", help="This player's games.")
@click.option("--managed", is_flag=True, help="Those of all your managed players.")
@click.option("--tournament-id", help="This tournament's games.")
@click.option("--club-id", help="This club's games. With no token, the one that `club create` kept is used.")
@click.option("--ladder-id", help="This ladder's games. With no token, its club's kept one is used.")
@click.option("--opponent-id", help="Only those in which this player sat too.")
@click.option("--ruleset", type=click.Choice(list(RULESETS), case_sensitive=False))
@click.option(
    "--since", metavar="TIME", help="Only those that ended then or later: 2026-09-01, or with a time."
)
@click.option("--until", metavar="TIME", help="Only those that ended before then.")
@click.option(
    "--won", type=bool, is_flag=False, flag_value=True, help="Only those won; with false, those lost."
)
@delimiter_option
@url_option
@token_option("a player's or the operator's", "A player's token, or the operator's.")
def export(file: Path, delimiter: Delimiter, url: str | None, token: str | None, **filters: Any) -> None:
    """Save ended games to FILE, oldest first: your own, or with the operator's token all.

    A .ndjson or .ndjson.gz file has a record on each line, and a .csv file a row for each seat of each game.
    With - the records go to standard output.

    The CSV's columns are game_id, ended_at, ruleset, status, rated, tournament_id, seats and moves; and of
    the seat: seat, player_id, name, bot, place, won, score, exit, timeouts, faults and version, which is its
    bot's on a ladder.
    """
    name = file.name.lower()
    if name != "-" and not name.endswith(_ENDINGS):
        raise click.BadParameter("Its name must end in .ndjson, .ndjson.gz or .csv.", param_hint="FILE")
    client = connect(url, token)
    for kind in ("club", "ladder"):
        if filters[f"{kind}_id"] is not None:
            target = find(kind, filters[f"{kind}_id"], url, token)
            client, filters[f"{kind}_id"] = target.client, target.id
    with ExitStack() as stack:
        output = _open(stack, file)
        records = _Counted(client.download_history(**filters))
        if name.endswith(".csv"):
            rows = (row for line in records for row in _rows(json.loads(line)))
            output.writelines(csv_lines(COLUMNS, rows, delimiter))
        else:
            output.writelines(records)
    games = counted(records.count, "game")
    click.echo(f"Saved {games}" + ("." if name == "-" else f" in {printable(file)}"), err=True)


@dataclass
class _Counted:
    """Passes on the lines of an export as they arrive, and shows how many have come."""

    lines: Iterator[bytes]
    count: int = 0

    def __iter__(self) -> Iterator[bytes]:
        with terminal(stderr=True).status("Exporting") as status:
            for line in self.lines:
                self.count += 1
                if self.count % 100 == 0:
                    status.update(f"Exporting: {self.count:,} games so far")
                yield line


def _open(stack: ExitStack, file: Path) -> IO[bytes] | gzip.GzipFile:
    if file.name == "-":
        return sys.stdout.buffer
    output = stack.enter_context(new_file(file))
    is_packed = file.name.lower().endswith(".gz")
    return stack.enter_context(gzip.GzipFile(file.name, "wb", 6, output)) if is_packed else output


def _rows(record: Json) -> Iterable[list[Value]]:
    result, events = record["result"], record["events"]
    places = result.get("counted_places", result["places"]) if result else []
    scores = game_scores(places)
    timeouts = Counter(event["seat"] for event in events if event["type"] == "timed_out")
    faults = Counter(move["seat"] for move in record["moves"] if move["auto"] == "fallback")
    game = [record["game_id"], events[-1]["at"], record["ruleset"], record["status"], int(record["rated"])]
    game += [record["tournament_id"], len(record["seats"]), len(record["moves"])]
    for number, seat in enumerate(record["seats"]):
        outcome: list[Value] = [None] * 4
        if result:
            score = 0 if "put_last" in result and result["put_last"][number] else scores[number]
            outcome = [places[number], int(places[number] == 1), score, result["exits"][number]]
        version = record["metadata"].get(f"version_{number}") if "ladder_id" in record["metadata"] else None
        who = [number, seat["player_id"], seat["name"], seat["bot"]]
        yield [*game, *who, *outcome, timeouts[number], faults[number], version]
