"""The tools. A method's docstring is all that a model is told of it."""

import asyncio
import time
from collections.abc import AsyncIterator
from typing import Any, TypeVar

from mookao_sdk.agent import telling
from mookao_sdk.agent.choices import read_move, read_number
from mookao_sdk.agent.words import UnclearMove
from mookao_sdk.async_client import AsyncClient
from mookao_sdk.bots.faults import TURN_MOVES
from mookao_sdk.errors import Conflict, IllegalMove
from mookao_sdk.one_game import WAIT_SECONDS, is_over
from mookao_sdk.types import Hand

T = TypeVar("T")

MAX_WAIT_SECONDS = 50  # many clients give up on a call after 60
_MOST_EVENTS = 40
_MOST_ROWS = 20


class Tools:
    def __init__(self, client: AsyncClient, guest_name: str) -> None:
        self._client, self._guest_name = client, guest_name
        self._signing_in = asyncio.Lock()
        self._shown: dict[str, Hand] = {}  # by live game: the Hand whose moves were last numbered
        self._told_over: set[str] = set()
        self._cursor: str | None = None

    async def read_rules(self, ruleset: str = "", game_id: str = "", lang: str = "en") -> str:
        """Read how to play. Give a `game_id` for that table's house rules, or a `ruleset`, "mookao" or
        "makao", for the usual ones. `lang` is "en" or "pl"."""
        if not (ruleset or game_id):
            raise ValueError('Give a ruleset, "mookao" or "makao", or a game_id.')
        name = ruleset.lower() or (await self._client.get_game(game_id))["ruleset"]
        return (await self._client.get_guide(name, lang=lang, game_id=game_id or None))["markdown"]

    async def list_games(self) -> str:
        """List your unfinished games, the challenges that wait for you, and open games that you can join."""
        client = await self._signed_in()
        me = await client.get_player()
        if "play_token" in me and me["play_token"].get("scope") != "lobby":  # it can list nothing
            game_id = me["play_token"]["game_id"]
            return f"Your game is {game_id}." if game_id else "Call wait_for_turn to find your games."
        lists = {
            "Your games": await _first(client.list_games(mine=True, status="playing"))
            + await _first(client.list_games(mine=True, status="waiting")),
            "Challenges to you": await _first(client.list_games(challenges=True)),
            "Open games": await _first(client.list_games(status="waiting")),
        }
        lines = [f"You are {telling.quoted(me['name'])}, and your player id is {me['id']}."]
        for title, games in lists.items():
            lines += [
                f"{title}:{'' if games else ' none'}",
                *(telling.tell_game(game, me["id"]) for game in games),
            ]
        return "\n".join(lines)

    async def start_game(
        self,
        ruleset: str,
        opponents: list[str] | None = None,
        rules: dict[str, Any] | None = None,
        turn_seconds: float = 600,
    ) -> str:
        """Start a game of "mookao" or "makao", and see the table. Each of `opponents` is a house bot
        ("random", "greedy", or the strongest, "ismcts"), "open" for a seat that anybody with the game's id
        can take, or "player:<id>" to challenge a player. The default is one greedy bot. `rules` are house
        rules, such as {"hand_size": 4}, or in Makao {"preset": "popular"} or {"runs": true}."""
        client = await self._signed_in()
        seats = [
            seat if seat == "open" or seat.startswith(("bot:", "player:")) else f"bot:{seat}"
            for seat in (["greedy"] if opponents is None else opponents)
        ]
        game = await client.create_game(
            ruleset.lower(), ["me", *seats], rules=rules or {}, turn_seconds=turn_seconds
        )
        return await self._show(await client.get_hand(game["id"]))

    async def join_game(self, game_id: str, join_code: str = "") -> str:
        """Take a seat in somebody's game, or accept a challenge, and see the table."""
        client = await self._signed_in()
        return await self._show(await client.join_game(game_id, join_code=join_code or None))

    async def decline_challenge(self, game_id: str) -> str:
        """Say no to a challenge, which calls its game off."""
        return telling.tell_result(await (await self._signed_in()).decline_game(game_id), None)

    async def find_rated_game(
        self, ruleset: str = "", table_size: int = 0, club_id: str = "", pool_id: str = ""
    ) -> str:
        """Queue for a rated game of "mookao" or "makao" against other players, in public or in a club of
        yours; or else in a pool, such as "makao-popular". The table is for two by default. Then keep calling
        wait_for_turn: you leave the queue after half a minute without it."""
        hand = await (await self._signed_in()).find_game(
            ruleset.lower() or None,
            table_size or None,
            club_id=club_id or None,
            pool_id=pool_id or None,
            while_present=True,
        )
        return await self._show(hand)

    async def wait_for_turn(self, game_id: str = "", seconds: float = 45) -> str:
        """Wait until it is your turn or the game is over, and see the table. With no `game_id`, wait in all
        your games, a tournament's too. If nothing has happened after `seconds`, or after 50 at most, call
        it again."""
        if not seconds >= 0:
            raise ValueError("seconds must be 0 or more.")
        until, client = time.monotonic() + min(seconds, MAX_WAIT_SECONDS), await self._signed_in()
        for its_id in [game_id] if game_id else self._games_with_stand_ins():
            await self._own_hand(its_id)
        while True:
            wait = round(min(WAIT_SECONDS, max(0.0, until - time.monotonic())), 2)
            hand = await client.get_hand(game_id, wait=wait) if game_id else await self._any_news(wait)
            if hand and (hand["turn_token"] or is_over(hand)):
                return await self._show(hand)
            if not wait:
                shown = await self._show(hand) if hand else "It is your turn in no game yet. Call it again."
                return shown + f"\nOne call waits {MAX_WAIT_SECONDS} s at most." * (
                    seconds > MAX_WAIT_SECONDS
                )

    async def see_table(self, game_id: str) -> str:
        """See the top card, your cards, the other seats and, on your turn, your numbered moves."""
        return await self._show(await self._own_hand(game_id))

    async def play(self, game_id: str, move: str | int) -> str:
        """Make a move, and see the table after it. `move` is a number from the list that you last saw,
        perhaps with more, as in "2 demand hearts" or "4 as 7H". Or it is words, for any legal move: "play 7H
        7S", "play JOKER as JD demand 9", "play red-3-star", "draw", "pass", "catch" or "resign". The last
        card that you name ends on top. Any call that you owe is made for you, and so is a special card's moo,
        unless you add "silently"."""
        client, text = await self._signed_in(), str(move)
        hand = self._shown.get(game_id)
        # A number means what the model saw, and a move is for the turn that it saw.
        if hand is None or not (hand["turn_token"] or (hand["legal_moves"] and read_number(text))):
            hand = await self._own_hand(game_id)
            if read_number(text):
                raise UnclearMove(
                    f"No move was made: you had seen no numbered moves.\n{await self._show(hand)}"
                )
        try:
            chosen = read_move(text, hand)
            token = hand["turn_token"] if chosen["type"] in TURN_MOVES else None
            made = await client.make_move(game_id, chosen, token, seat=None if token else hand["seat"])
        except (UnclearMove, IllegalMove, Conflict) as error:
            raise UnclearMove(f"No move was made. {error}\n{await self.see_table(game_id)}") from None
        return await self._show(made["hand"])

    async def rematch(self, game_id: str) -> str:
        """Play a game that is over again, with the same players and rules. The new game has a new id."""
        return await self._show(await (await self._signed_in()).rematch(game_id))

    async def see_result(self, game_id: str) -> str:
        """See who won a game: yours, or anybody's whose id you have."""
        player_id = (await self._client.get_player())["id"] if self._client.token else None
        return telling.tell_result(await self._client.get_game(game_id), player_id)

    async def see_standings(
        self,
        ruleset: str = "",
        club_id: str = "",
        tournament_id: str = "",
        ladder_id: str = "",
        pool_id: str = "",
    ) -> str:
        """See the best twenty of one of these: the leaderboard of a `ruleset` ("mookao" or "makao"), which is
        the public one or a club's; a pool's; a tournament; or a ladder."""
        if sum(map(bool, (ruleset, tournament_id, ladder_id, pool_id))) != 1 or (club_id and not ruleset):
            raise ValueError(
                "Give one of: a ruleset, perhaps with a club_id; a pool_id; a tournament_id; or a ladder_id."
            )
        rows: list[Any]
        if tournament_id:
            rows = await _first(self._client.list_standings(tournament_id))
        elif ladder_id:
            rows = await _first(self._client.list_ladder_standings(ladder_id))
        elif pool_id:
            rows = await _first(self._client.get_pool_leaderboard(pool_id))
        else:
            rows = await _first(self._client.get_leaderboard(ruleset.lower(), club_id=club_id or None))
        figure, field = ("score", "ranking_score") if tournament_id else ("rating", "rating")
        lines = (
            f"{row['member_rank' if ladder_id else 'rank'] or '-'}. {telling.quoted(row['name'])}: "
            f"{figure} {'none' if row[field] is None else round(row[field], 2)}, games {row['games']}"
            for row in rows
        )
        return "\n".join(lines) or "Nobody is ranked yet."

    async def _signed_in(self) -> AsyncClient:
        async with self._signing_in:
            if not self._client.token:
                self._client = await AsyncClient.register(self._client.url, self._guest_name)
            if self._cursor is None:  # from here on, no game ends unheard
                self._cursor = (await self._client.take_turns(limit=1, finished_after="now"))[
                    "finished_cursor"
                ]
        return self._client

    async def _own_hand(self, game_id: str) -> Hand:
        """A model that attends to a game is back, so this takes its seat from any stand-in."""
        client = await self._signed_in()
        hand = await client.get_hand(game_id)
        if not telling.is_stood_in(hand["table"], hand["seat"]):
            return hand
        try:
            return await client.return_to_seat(game_id)
        except Conflict:  # the game has just ended
            return await client.get_hand(game_id)

    def _games_with_stand_ins(self) -> list[str]:
        """Asking for turns with a person's play token takes no seat back by itself."""
        return [game_id for game_id, hand in self._shown.items() if "standing_in" in (hand["table"] or {})]

    async def _any_news(self, wait: float) -> Hand | None:
        """A Hand whose turn it is, or else one in a game whose end hasn't been told."""
        news = await self._client.take_turns(wait=wait, limit=1, finished_after=self._cursor)
        if news["turns"]:
            return news["turns"][0]
        self._cursor = news["finished_cursor"]
        return next((hand for hand in news["finished"] if hand["game_id"] not in self._told_over), None)

    async def _show(self, hand: Hand) -> str:
        game_id, version = hand["game_id"], hand["version"]
        seen = self._shown[game_id]["version"] if game_id in self._shown else 0
        after = max(seen, version - _MOST_EVENTS)
        events = await _first(self._client.list_events(game_id, after=after), version - after)
        text = telling.tell_table(await self._client.get_game(game_id), hand, events)
        self._shown[game_id] = hand
        if is_over(hand):
            del self._shown[game_id]
            self._told_over.add(game_id)
        return text


async def _first(items: AsyncIterator[T], most: int = _MOST_ROWS) -> list[T]:
    found: list[T] = []
    while len(found) < most and (item := await anext(items, None)) is not None:
        found.append(item)
    return found
