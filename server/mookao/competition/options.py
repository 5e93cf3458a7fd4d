"""A tournament's options. Its request, its views and the flags of `tournament create` derive from them."""

from typing import Annotated, Any, Literal, Self

from msgspec import Struct
from msgspec.structs import asdict

from mookao.competition.rounds import Format
from mookao.json_values import Json
from mookao.rules.errors import InvalidInput
from mookao.rules.registry import MAX_SEATS, settle_options, stored_options
from mookao.shapes import About


class Options(Struct, frozen=True, kw_only=True):
    """The fields are stored by name. Those with no `About` are settings that any game takes."""

    format: Annotated[Format, About("How rounds are paired.")] = "balanced"
    ruleset: str
    rules: str  # every option, as JSON text
    table_size: Annotated[int, About("Seats at a full table. Some may have fewer.", 2, MAX_SEATS)]
    rounds: Annotated[
        int | None, About("How many to play. A knockout needs none, and takes as many as it must.", 1, 1000)
    ]
    advance: Annotated[int, About("Knockout: how many of a table go on.", 1, MAX_SEATS - 1)] = 1
    games_per_table: Annotated[
        int, About("In each round. By default, as many as the table size.", 1, 10_000, optional=True)
    ]
    parallel_games: Annotated[
        int, About("How many of a table's games run at once: more for bots.", 1, 10_000)
    ] = 1
    turn_ms: int
    max_timeouts: int
    entry: Annotated[Literal["invite", "open"], About("If open, players may enter themselves.")] = "invite"
    late_entry: Annotated[bool, About("Whoever may enter itself may do so after the start too.")] = False
    auto_advance: Annotated[
        bool, About("Without it, the tournament pauses between rounds until resumed.")
    ] = True
    drop_after_forfeits: Annotated[
        int, About("So many in a row drop an entrant; at one time, they are one.", 1, 100_000)
    ] = 3
    listed: bool
    rated: Annotated[
        bool, About("Games among independent players, or in a club among members, are rated.")
    ] = False

    @classmethod
    def from_request(
        cls,
        *,
        turn_seconds: float,
        rules: Json | None = None,
        rounds: int | None = None,
        games_per_table: int | None = None,
        **chosen: Any,
    ) -> Self:
        """Raises InvalidInput for rules that can't be played."""
        if chosen.get("late_entry") and chosen.get("format") == "knockout":
            raise InvalidInput("late_entry: Nobody can join a knockout after its start.")
        return cls(
            rules=settle_options(chosen["ruleset"], rules or {}, chosen["table_size"]),
            rounds=None if chosen.get("format") == "knockout" else rounds,
            games_per_table=games_per_table or chosen["table_size"],
            turn_ms=round(turn_seconds * 1000),
            **chosen,
        )


def show_options(options: Options) -> Json:
    """Shows all of a tournament's options, since none is secret."""
    shown = asdict(options)
    turn_ms = shown.pop("turn_ms")
    return shown | {"rules": stored_options(options.ruleset, options.rules), "turn_seconds": turn_ms / 1000}
