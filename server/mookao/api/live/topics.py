"""Finds the topic that a `follow` names. A caller may follow what it may GET."""

from mookao.api.http.blueprint import admit
from mookao.json_values import Json, quote
from mookao.service import membership, pool_access
from mookao.service.backend import Backend
from mookao.service.caller import Caller
from mookao.service.hub import Wake
from mookao.service.ladders import changes as ladders
from mookao.service.live.topics import GameTopic, NoticeTopic, Topic, TurnsTopic
from mookao.service.players import play_tokens
from mookao.service.problems import invalid, not_found
from mookao.service.tournaments import changes as tournaments
from mookao.store.games.lists import holders_for
from mookao.store.ids import partition_of
from mookao.store.keys import LISTED

_OPTIONS = {"after": "game:", "state": "game:", "events": "turns", "finished_after": "turns"}


def open_topic(backend: Backend, caller: Caller | None, managed: bool, asked: Json, wake: Wake) -> Topic:
    name: str = asked["topic"]
    head, colon, its_id = name.partition(":")
    kind = head + colon
    for option, its_kind in _OPTIONS.items():
        if option in asked and kind != its_kind:
            raise invalid(f"{option}: It is only for the topic {its_kind.replace(':', ':ID')}.")
    match kind:
        case "turns":
            caller = admit(caller, "player", or_host=True, or_play_token=True)
            wanted = asked.get("events", "none"), asked.get("finished_after")
            return TurnsTopic(backend, wake, caller, managed, *wanted)
        case "game:":
            admit(caller, "public", or_play_token=True)
            if caller and not play_tokens.covers(backend, caller.play_token, its_id):
                raise play_tokens.other_game()
            if partition_of(its_id) is None:
                raise not_found("game", its_id)
            viewer_id = caller.id if caller else None
            return GameTopic(name, backend, wake, viewer_id, asked.get("after", 0), asked.get("state", False))
        case "me":
            caller = admit(caller, "player", or_play_token=True)
            return NoticeTopic(name, backend, wake, caller, holders_for(caller.id, managed))
        case "lobby":
            admit(caller, "public", or_lobby_token=True)
            return NoticeTopic(name, backend, wake, caller, [LISTED])
        case "tournament:":
            admit(caller, "public", or_lobby_token=True)
            return NoticeTopic(name, backend, wake, caller, [tournaments.load(backend, its_id).id])
        case "club:":
            club = membership.check_member(backend, its_id, admit(caller, "caller", or_lobby_token=True))
            return NoticeTopic(name, backend, wake, caller, [club.id], club.id)
        case "ladder:":
            caller = admit(caller, "caller", or_lobby_token=True)
            ladder, club = ladders.load_as_member(backend, caller, its_id)
            return NoticeTopic(name, backend, wake, caller, [ladder.id], club.id)
        case "pool:":
            pool = pool_access.load_for_viewer(backend, admit(caller, "public", or_lobby_token=True), its_id)
            return NoticeTopic(name, backend, wake, caller, [pool.id], pool.club_id)
    known = "turns, me, lobby, game:ID, tournament:ID, pool:ID, club:ID or ladder:ID"
    raise invalid(f"topic: Must be {known}, not {quote(name)}.")
