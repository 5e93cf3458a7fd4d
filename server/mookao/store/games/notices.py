"""Says which notices a game's events make, and for whom. Live connections and webhooks both ask here."""

from collections.abc import Iterable, Iterator

from mookao.json_values import Json
from mookao.rules import events as e
from mookao.rules.game import Game, LoggedEvent
from mookao.rules.times import write_time
from mookao.store.keys import LISTED, managed_by
from mookao.store.news import Notice

ENDS = {e.Finished: "game.finished", e.Aborted: "game.aborted"}

Person = tuple[str | None, str | None]  # a player's id, and its owner's


def notices_of(game: Game, first_seq: int, events: Iterable[LoggedEvent]) -> Iterator[Notice]:
    """Yields the notices of these events, and with a `first_seq` of 0 those of the game's creation first."""
    kept = game.settings.kept_seats
    if first_seq == 0:
        yield _for_all(game, "game.created", 0, game.created_at)
        others = [number for number, who in kept.items() if who != game.settings.creator_id]
        yield from _challenges(game, "challenge.created", 0, game.created_at, others)
    for seq, logged in enumerate(events, first_seq or 1):
        match event := logged.event:
            case e.Turn() if (seat := game.seats[event.seat]).player_id:
                notice = _for_all(
                    game, "turn.started", seq, logged.at, seat=event.seat, player_id=seat.player_id
                )
                notice.data |= {
                    "deadline": write_time(logged.at + event.ms_left),
                    "has_drawn": event.has_drawn,
                }
                is_told = notice.topics and not seat.host_id
                notice.topics = topics_of([(seat.player_id, seat.owner_id)]) if is_told else []
                yield notice
            case e.Joined() | e.Left() if logged.at != game.created_at or isinstance(event, e.Left):
                name = "seat.left" if isinstance(event, e.Left) else "seat.taken"
                its = (event.player_id, event.owner_id)  # who may not be in the game by now
                yield _for_all(game, name, seq, logged.at, its, seat=event.seat, player_id=event.player_id)
            case e.Started():
                yield _for_all(game, "game.started", seq, logged.at)
            case e.Finished() | e.Aborted():
                yield _for_all(game, ENDS[type(event)], seq, logged.at)
                untaken = [number for number in kept if game.seats[number].is_open]
                declined = [number for number in untaken if kept[number] == game.declined_by]
                others = [number for number in untaken if number not in declined]
                yield from _challenges(game, "challenge.declined", seq, logged.at, declined, *people_of(game))
                yield from _challenges(game, "challenge.withdrawn", seq, logged.at, others)


def people_of(game: Game) -> list[Person]:
    creator = (game.settings.creator_id, game.settings.creator_owner_id)
    return [creator, *((seat.player_id, seat.owner_id) for seat in game.seats)]


def players_of(game: Game) -> set[str]:
    """Returns the players whose webhooks hear of all that happens in a game."""
    found = {game.settings.creator_id, game.settings.creator_owner_id}
    for seat in game.seats:
        found.add(seat.player_id)
        found.add(seat.owner_id)
    return set(filter(None, found))


def ids_of(people: Iterable[Person]) -> list[str]:
    return list({who for person in people for who in person if who})


def topics_of(people: Iterable[Person]) -> list[str]:
    return list({topic for who, owner in people for topic in (who, owner and managed_by(owner)) if topic})


def places_of(game: Game) -> list[str]:
    """Returns the topics, other than its people's, that tell of a game."""
    settings = game.settings
    return list(filter(None, (LISTED if settings.listed else None, settings.club_id, settings.tournament_id)))


def _for_all(game: Game, event: str, seq: int, at: int, *others: Person, **more: object) -> Notice:
    people = [*people_of(game), *others]
    topics = [] if game.settings.ladder_id else [*topics_of(people), *places_of(game)]
    data: Json = {"game_id": game.id, "seq": seq, **more}
    # The time tells apart two events with one seq: a game that is restored from a backup may go another way.
    return Notice(event, data, at, f"{game.id}:{seq}:{at}", ids_of(people), topics)


def _challenges(
    game: Game, event: str, seq: int, at: int, seats: Iterable[int], *others: Person
) -> Iterator[Notice]:
    for seat in seats:
        player_id = game.settings.kept_seats[seat]
        people = [(player_id, game.settings.kept_seat_owners.get(seat)), *others]
        data: Json = {"game_id": game.id, "seq": seq, "seat": seat, "player_id": player_id}
        yield Notice(event, data, at, f"{game.id}:{seq}:{at}:{seat}", ids_of(people), topics_of(people))
