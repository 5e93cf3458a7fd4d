"""`mookao play`"""

import math
from pathlib import Path

import click
from rich.text import Text

from mookao.cli import options as options
from mookao.cli.lab.loading import blame, loaded
from mookao.cli.lab.narration import event_lines, move_text, seat_labels, table_lines
from mookao.cli.terminal import printable, terminal
from mookao.clock import now_ms
from mookao.json_values import Json
from mookao.lab.match import Match
from mookao.rules.engine import judge
from mookao.rules.errors import IllegalMove, InvalidInput
from mookao.rules.game import Game, new_game
from mookao.rules.move import MOVE_TYPES, check_shape
from mookao_sdk.bots.faults import BotFailed

_HELP = (
    "Type a move's number, or the move itself: cards bottom first, then moo, demand X or target N; "
    "or draw, pass, catch or resign. The call is made for you."
)


@click.command()
@click.argument("bots", nargs=-1)
@options.ruleset_option
@options.rules_option
@options.seed_option
@click.option(
    "--record", type=click.Path(dir_okay=False, writable=True), help="A file to save the record in."
)
def play(bots: tuple[str, ...], ruleset: str, rules: Json, seed: str, record: str | None) -> None:
    """Play against bots in the terminal.

    You take seat 0, and each of BOTS a seat after you (one greedy by default). They are named as for `arena`.
    """
    names = ["You", *(bots or ["greedy"])]
    if record is not None and not Path(record).parent.is_dir():
        raise click.ClickException(f"There is no folder {printable(Path(record).parent)}.")

    def stop(seat: int, failure: BotFailed) -> None:
        raise blame(names[seat], failure) from None

    game = new_game("terminal", ruleset, len(names), seed, now_ms(), rules=rules, fixed_deal=True)
    with loaded(names[1:], seed, math.inf) as others:
        person = _Person(game, seat_labels(names))
        person.console.print(_HELP)
        (match := Match(game, [person, *others], names)).play(stop)
    click.echo(f"For the same deal again: --seed {seed}")
    if record is not None:
        match.save(Path(record))


class _Person:
    """A bot like any other, which asks the terminal."""

    events, hears_end = "new", True

    def __init__(self, game: Game, labels: list[str]) -> None:
        self.console = terminal()
        self._game, self._labels, self._told = game, labels, 0

    def sit_down(self, seed: int) -> None:
        """A person brings their own luck."""

    def finished(self, hand: Json) -> None:
        self._tell(hand)

    def play(self, hand: Json) -> Json:
        self._tell(hand)
        self.console.print(
            "", *table_lines(self._game.rules, hand["table"], self._labels, {0: hand["cards"]}), "", sep="\n"
        )
        for number, move in enumerate(hand["legal_moves"], 1):
            self.console.print(Text.assemble(f"{number:>4}  ", move_text(self._game.rules, move)))
        while True:
            try:
                return self._checked(_read_move(input("Your move: "), hand["legal_moves"]))
            except EOFError:
                return {"type": "resign"}
            except (IllegalMove, InvalidInput) as refusal:
                self.console.print(printable(refusal))

    def _tell(self, hand: Json) -> None:
        for line in event_lines(
            self._game.rules, (e for e in hand["events"] if e["seq"] > self._told), self._labels
        ):
            self.console.print(line)
        self._told = hand["version"]

    def _checked(self, move: Json) -> Json:
        game = self._game
        assert game.position is not None
        judge(game.rules, game.position, 0, game.rules.read_move(check_shape(move)))
        return move | {"call": move["type"] == "play"}


def _read_move(line: str, listed: list[Json]) -> Json:
    words = line.lower().replace(",", " ").split()
    if words in ([], ["?"], ["help"]):
        raise InvalidInput(_HELP)
    if words in (["q"], ["quit"]):
        return {"type": "resign"}
    if len(words) == 1 and words[0].isdecimal():
        if len(words[0]) > 6 or not 1 <= int(words[0]) <= len(listed):
            raise InvalidInput(f"The moves are numbered from 1 to {len(listed)}.")
        return listed[int(words[0]) - 1]
    move: Json = {"type": words.pop(0) if words[0] in MOVE_TYPES else "play", "cards": []}
    while words:
        word = words.pop(0)
        if word in ("moo", "call"):
            move[word] = True
        elif word in ("demand", "target") and words:
            value = words.pop(0)
            move[word] = int(value) if word == "target" and value.isdecimal() and len(value) < 3 else value
        else:
            move["cards"].append(word)
    return move
