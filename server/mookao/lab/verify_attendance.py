"""When each entrant of an archive was there, and whether its comings and goings could have happened."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from mookao.competition.archive_format import ArchivedEntrant, Head, Point
from mookao.json_values import quote
from mookao.rules.errors import InvalidInput


def is_latecomer(entrant: ArchivedEntrant) -> bool:
    return bool(entrant.joined or entrant.absences)


def is_in_round(entrant: ArchivedEntrant, number: int) -> bool:
    """Whether it was there when that round was paired."""
    return (
        (entrant.joined is None or entrant.joined.after_rounds < number)
        and (entrant.left is None or entrant.left.after_rounds >= number)
        and not any(
            away.left.after_rounds < number <= away.returned.after_rounds for away in entrant.absences
        )
    )


def is_in_game(entrant: ArchivedEntrant, index: int, round_number: int, is_open_to_all: bool) -> bool:
    """The entrant must have a place at the game's table. Once back, it sits in later rounds.

    A replay, and a game of the last round, `is_open_to_all`, even to one who has come back in that round.
    """
    for away in entrant.absences:
        is_back = away.returned.after_games <= index and (
            is_open_to_all or away.returned.after_rounds < round_number
        )
        if away.left.after_games <= index and not is_back:
            return False
    return entrant.left is None or entrant.left.after_games > index


def is_there_at_end(entrant: ArchivedEntrant, number: int, is_last: bool) -> bool:
    """Whether, when that round was over, it could still have sat at its table."""
    was_away = any(away.left.after_rounds == number for away in entrant.absences)
    return (entrant.left is None or entrant.left.after_rounds > number) and (is_last or not was_away)


def may_keep_place(head: Head, entrant: ArchivedEntrant) -> bool:
    has_left_last_round = entrant.left is not None and entrant.left.after_rounds == head.settings.rounds
    return head.format_version >= 3 and entrant.status == "withdrawn" and has_left_last_round


def may_have_missed_check_in(head: Head, entrant: ArchivedEntrant) -> bool:
    """Only a player can, and it then leaves at the very start."""
    left_at_start = head.started_at and entrant.left == Point(head.started_at, 0, 0)
    return bool(head.settings.check_in_minutes and entrant.player_id and left_at_start)


def stayed(entrant: ArchivedEntrant, first_round: int, last_round: int) -> bool:
    """Whether it never left for good, and was away in none of these rounds."""
    return entrant.left is None and not any(
        away.left.after_rounds <= last_round and first_round <= away.returned.after_rounds
        for away in entrant.absences
    )


def check_latecomers(head: Head, game_rounds: Sequence[int]) -> None:
    """`game_rounds` has each game's round, in the order of their making."""
    paired_by = [0, *accumulate(game_rounds, max)]  # by the number of games made
    for entrant in filter(is_latecomer, head.entrants):
        if fault := _fault(head, entrant, paired_by):
            raise InvalidInput(
                f"The entrant {quote(entrant.id)} entered late or was reinstated, but {fault}."
            )


def describe(entrant: ArchivedEntrant) -> list[str]:
    joined = entrant.joined
    return [
        *([f"entered late, after round {joined.after_rounds}, at {joined.at}."] if joined else []),
        *(
            f"{away.status} in round {away.left.after_rounds}, and reinstated after round "
            f"{away.returned.after_rounds}, at {away.returned.at}."
            for away in entrant.absences
        ),
    ]


def _fault(head: Head, entrant: ArchivedEntrant, paired_by: Sequence[int]) -> str | None:
    last_round = (
        head.settings.rounds if head.format_version >= 3 else None
    )  # in which one may leave and return
    returns = (away.returned for away in entrant.absences if away.left.after_rounds != last_round)
    arrivals = [*filter(None, [entrant.joined]), *returns]
    between = (point for away in entrant.absences for point in (away.left, away.returned))
    points = [point for point in (entrant.joined, *between, entrant.left) if point]
    if head.format_version < 2:
        return "format 1 has neither"
    if head.settings.format == "knockout":
        return "a knockout allows neither"
    if any(not 0 < point.after_rounds < (head.settings.rounds or 0) for point in arrivals):
        return "not between the first round and the last"
    if any(b.after_rounds < a.after_rounds or b.after_games < a.after_games for a, b in pairwise(points)):
        return "its comings and goings are out of order"
    for point in points:
        is_in_range = point.after_games < len(paired_by) and point.after_rounds <= len(head.rounds)
        if not is_in_range or paired_by[point.after_games] > point.after_rounds:
            return f"there was no moment with {point.after_rounds} rounds and {point.after_games} games"
    return None
