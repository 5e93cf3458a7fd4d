"""A tournament's options. Its request, its views and the flags of `tournament create` derive from them."""

import json
from typing import Annotated, Any, Literal, Self

from msgspec import Struct
from msgspec.structs import asdict, replace

from mookao.competition.repeating import Repeat, show_repeat
from mookao.competition.rounds import Format
from mookao.json_values import Json
from mookao.rules.errors import InvalidInput
from mookao.rules.game import DEFAULT_MAX_TIMEOUTS, DEFAULT_TURN_MS
from mookao.rules.registry import MAX_SEATS, settle_options, stored_options
from mookao.rules.times import write_optional_time
from mookao.shapes import About


class Options(Struct, frozen=True, kw_only=True):
    """The fields are stored by name. The API and the command describe those that have no `About`."""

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
    late_entry: Annotated[
        bool, About("Whoever may enter itself, or missed check-in, may come after the start too.")
    ] = False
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
    check_in_minutes: Annotated[
        int, About("Check-in opens so long before `starts_at`, and only those who check in play.", 0, 1440)
    ] = 0
    pace_ms: Annotated[int, About("How long house bots pause before a move.", 0, 60_000)] = 0
    starts_at: int | None = None
    repeat: Repeat | None = None
    stand_in: str | None = None
    pool_id: str | None = None
    metadata: dict[str, str] = {}
    # These two say what was left to defaults, which follow the table size if that is changed.
    asked_rules: str | None = None  # as JSON text. An earlier release stored none.
    has_default_games: bool = False

    @classmethod
    def from_request(
        cls,
        *,
        turn_seconds: float = DEFAULT_TURN_MS / 1000,
        max_timeouts: int = DEFAULT_MAX_TIMEOUTS,
        listed: bool = False,
        rules: Json | None = None,
        rounds: int | None = None,
        games_per_table: int | None = None,
        repeat: Json | None = None,
        stand_in: str | None = None,
        pool_id: str | None = None,
        **chosen: Any,
    ) -> Self:
        """Raises InvalidInput for rules that can't be played, and for settings that don't go together."""
        if chosen.get("late_entry") and chosen.get("format") == "knockout":
            raise InvalidInput("late_entry: Nobody can join a knockout after its start.")
        if (repeat or chosen.get("check_in_minutes")) and not chosen.get("starts_at"):
            raise InvalidInput(f"{'repeat' if repeat else 'check_in_minutes'}: It needs `starts_at`.")
        if pool_id and not chosen.setdefault("rated", True):
            raise InvalidInput("rated: A tournament with a `pool_id` is rated.")
        return cls(
            rules=settle_options(chosen["ruleset"], rules or {}, chosen["table_size"]),
            asked_rules=json.dumps(rules or {}),
            rounds=None if chosen.get("format") == "knockout" else rounds,
            games_per_table=games_per_table or chosen["table_size"],
            has_default_games=not games_per_table,
            turn_ms=round(turn_seconds * 1000),
            max_timeouts=max_timeouts,
            listed=listed,
            repeat=Repeat.starting(chosen["starts_at"], **repeat) if repeat else None,
            stand_in=stand_in or None,
            pool_id=pool_id or None,
            **chosen,
        )

    def changed(self, **changes: Any) -> Self:
        """Returns what the request that made these would have made, had it named these changes too."""
        asked: Json = show_options(self) | {"starts_at": self.starts_at}
        if changes.get("ruleset", self.ruleset) != self.ruleset:
            del asked["rules"]
        elif self.asked_rules:
            asked["rules"] = json.loads(self.asked_rules)
        if self.has_default_games:
            del asked["games_per_table"]
        if (changes.get("pool_id", self.pool_id) or None) != self.pool_id:
            del asked["rated"]
        new = self.from_request(**asked | changes)
        is_same_time = (new.starts_at, show_repeat(new.repeat)) == (self.starts_at, show_repeat(self.repeat))
        return replace(new, repeat=self.repeat) if is_same_time else new

    def next_after(self, moment: int) -> Self:
        """Returns a repeating tournament's options for the first later week that starts after that moment."""
        assert self.repeat is not None
        later = self.repeat.next_after(moment)
        return replace(self, starts_at=later.starts_at, repeat=later)


def show_options(options: Options) -> Json:
    """Shows all of a tournament's options, since none is secret."""
    shown = asdict(options)
    del shown["turn_ms"], shown["asked_rules"], shown["has_default_games"]
    return shown | {
        "rules": stored_options(options.ruleset, options.rules),
        "turn_seconds": options.turn_ms / 1000,
        "starts_at": write_optional_time(options.starts_at),
        "repeat": show_repeat(options.repeat),
    }
