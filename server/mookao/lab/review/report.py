"""Puts a review together as one JSON document, from which its text and its page are made."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import hypot

from mookao.competition.intervals import Z_95
from mookao.competition.scoring import game_scores
from mookao.json_values import Json
from mookao.lab.review.chances import Weighed
from mookao.lab.review.decisions import Decision, decisions_in
from mookao.lab.review.kinds import kind_of
from mookao.rules.views import show_position


@dataclass(frozen=True)
class SeatInGame:
    about: Json
    decisions: list[Decision]


def seat_in(where: str, record: Json, seat: int) -> SeatInGame:
    result = record["result"]
    about = {
        "file": where,
        "game_id": record["game_id"],
        "seat": seat,
        "player": record["seats"][seat].get("name"),
        "ruleset": record["ruleset"],
        "players": [each.get("name") for each in record["seats"]],
        "moves": len(record["moves"]),
        "score": result and float(game_scores(result["places"])[seat] or 0),
    }
    return SeatInGame(about, list(decisions_in(record, seat)))


def report(seats: Sequence[SeatInGame], weighed: Iterable[Weighed]) -> Json:
    """`weighed` follows the seats' decisions. If it stops early, a game that it stops in is left out."""
    results, games, decisions = iter(weighed), list[Json](), list[Json]()
    habits = _Habits()
    for seat in seats:
        pairs = list(zip(seat.decisions, results, strict=False))
        if len(pairs) < len(seat.decisions):
            break
        chances = [{"number": decision.number, "chance": each.chances[0]} for decision, each in pairs]
        habits.games[seat.about["player"]] += 1
        for decision, each in pairs:
            if len(decision.moves) > 1:
                decisions.append(_shown(seat.about, decision, each) | {"game": len(games)})
                habits.add(decisions[-1], decision, each)
        games.append(seat.about | {"chances": chances})
    return {
        "decisions": sorted(decisions, key=lambda decision: -decision["loss"]),
        "habits": sorted(habits.shown(), key=lambda habit: -habit["loss"]),
        "games": games,
    }


def _shown(about: Json, decision: Decision, weighed: Weighed) -> Json:
    rules, seen = decision.worlds.rules, decision.worlds.seen
    moves = rules.write_moves(decision.moves)
    tried: list[Json] = [
        {"move": move, "chance": chance} for move, chance in zip(moves, weighed.chances, strict=True)
    ]
    return {field: about[field] for field in ("file", "game_id", "seat", "player")} | {
        "number": decision.number,
        "played": moves[0],
        "best": moves[weighed.best],
        "chance": weighed.chances[0],
        "loss": weighed.loss,
        "loss_interval": list(weighed.loss_interval),
        "mistake": weighed.is_mistake,
        "kind": _kind(decision, weighed.best) if weighed.best else None,
        "worlds": weighed.worlds,
        "moves": sorted(tried, key=lambda each: -each["chance"]),
        "cards": rules.write_cards(bytes(sorted(seen.hands[seen.to_move]))),
        "known_cards": [rules.write_cards(bytes(sorted(known))) for known in decision.worlds.known],
        "table": show_position(rules, seen),
    }


def _kind(decision: Decision, better: int) -> str:
    return kind_of(decision.worlds.rules, decision.worlds.seen, decision.moves[0], decision.moves[better])


class _Habits:
    """Adds up each player's losses by kind. It takes the fair ones, or equal moves would make a habit."""

    def __init__(self) -> None:
        self.games: Counter[str | None] = Counter()
        self._losses: defaultdict[tuple[str | None, str], list[float]] = defaultdict(list)
        self._decisions: Counter[tuple[str | None, str]] = Counter()
        self._mistakes: Counter[tuple[str | None, str]] = Counter()

    def add(self, shown: Json, decision: Decision, weighed: Weighed) -> None:
        player, by_kind = shown["player"], defaultdict[str, float](float)
        for better, loss in weighed.fair_losses:
            if better:
                by_kind[_kind(decision, better)] += loss
        for kind, loss in by_kind.items():
            self._losses[player, kind].append(loss)
        self._decisions[player, shown["kind"]] += 1
        self._mistakes[player, shown["kind"]] += shown["mistake"]

    def shown(self) -> Iterator[Json]:
        for (player, kind), losses in self._losses.items():
            games, decisions = self.games[player], self._decisions[player, kind]
            # With this margin it takes several like losses to show a habit, however great one of them is.
            loss, margin = sum(losses) / games, Z_95 * hypot(*losses) / games
            if decisions and loss > 0:
                yield {
                    "player": player,
                    "kind": kind,
                    "decisions": decisions,
                    "mistakes": self._mistakes[player, kind],
                    "loss": loss,
                    "loss_interval": [max(0.0, loss - margin), loss + margin],
                    "may_be_luck": loss <= margin,
                }
