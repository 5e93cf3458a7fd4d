"""The client for asyncio. It has no routes of its own: each method runs `Client`'s, in a thread."""

import copy
import math
import time
from collections.abc import AsyncGenerator, Callable, Coroutine, Iterator
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Protocol, Self, TypeVar

from mookao_sdk.bridge import in_thread
from mookao_sdk.client import Client
from mookao_sdk.live.connection import Live
from mookao_sdk.types import LiveMessage

P = ParamSpec("P")
T = TypeVar("T")
B = TypeVar("B", covariant=True)


class _Wraps(Protocol[B]):
    @property
    def blocking(self) -> B: ...


def _awaited(
    method: Callable[Concatenate[B, P], T],
) -> Callable[Concatenate[_Wraps[B], P], Coroutine[Any, Any, T]]:
    @wraps(method)
    async def run(self: _Wraps[B], /, *args: P.args, **kwargs: P.kwargs) -> T:
        return await in_thread(lambda: method(self.blocking, *args, **kwargs))

    return run


def _iterated(
    method: Callable[Concatenate[Client, P], Iterator[T]],
) -> Callable[Concatenate["AsyncClient", P], AsyncGenerator[T, None]]:
    @wraps(method)
    async def run(self: "AsyncClient", /, *args: P.args, **kwargs: P.kwargs) -> AsyncGenerator[T, None]:
        items = await in_thread(lambda: method(self.blocking, *args, **kwargs))
        while (item := await in_thread(lambda: next(items, None))) is not None:
            yield item

    return run


class AsyncLive:
    """`await` what a `Live` returns, and use `async for` and `async with`. Tasks may share it."""

    def __init__(self, blocking: Live) -> None:
        self.blocking = blocking

    follow = _awaited(Live.follow)
    unfollow = _awaited(Live.unfollow)
    make_moves = _awaited(Live.make_moves)
    close = _awaited(Live.close)

    async def receive(self, timeout: float | None = None) -> LiveMessage | None:
        """As `Live.receive`. The thread only waits, so a call that is cancelled loses no message."""
        live, until = self.blocking, time.monotonic() + (math.inf if timeout is None else timeout)
        while await in_thread(lambda: live._wait_for_message(until - time.monotonic())):
            if message := live._take():  # else another task had it
                return message
        return None

    async def __aiter__(self) -> AsyncGenerator[LiveMessage, None]:
        while message := await self.receive():
            yield message

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()


class AsyncClient:
    """`await` what a `Client` returns, and use `async for` where it gives an iterator.

    An async bot runs on your loop, and so do `on_finished` and `new_game`. A plain bot runs in a thread.
    A call that is cancelled sends nothing more, though a request that has left may still take effect.
    """

    def __init__(
        self,
        url: str | None = None,
        token: str | None = None,
        *,
        timeout: float = 20,
        retry_seconds: float = 30,
    ) -> None:
        self.blocking = Client(url, token, timeout=timeout, retry_seconds=retry_seconds)

    @classmethod
    async def register(
        cls, url: str | None, name: str, *, kind: str = "bot", timeout: float = 20, retry_seconds: float = 30
    ) -> Self:
        """The client of a new player. Keep its `token`: the server can't show it again."""
        timing = {"timeout": timeout, "retry_seconds": retry_seconds}
        client = cls(url, "", **timing)
        client.blocking = await in_thread(lambda: Client.register(url, name, kind=kind, **timing))
        return client

    @property
    def url(self) -> str:
        return self.blocking.url

    @property
    def token(self) -> str:
        return self.blocking.token

    def act_as(self, player_id: str) -> Self:
        """A client for one of your managed players. It shares this one's token and connections."""
        acting = copy.copy(self)
        acting.blocking = self.blocking.act_as(player_id)
        return acting

    async def live(self, *, managed: bool = False) -> AsyncLive:
        """Opens the live connection, which needs the extra `live`. `managed` adds your managed players."""
        return AsyncLive(await in_thread(lambda: self.blocking.live(managed=managed)))

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    def __repr__(self) -> str:
        return f"<Async{repr(self.blocking)[1:]}"

    # Named one by one, so that type checkers and editors know each one's arguments and answer.
    close = _awaited(Client.close)
    play = _awaited(Client.play)
    run_bot = _awaited(Client.run_bot)

    list_rulesets = _iterated(Client.list_rulesets)
    get_ruleset = _awaited(Client.get_ruleset)
    get_guide = _awaited(Client.get_guide)
    list_bots = _iterated(Client.list_bots)
    get_health = _awaited(Client.get_health)
    get_readiness = _awaited(Client.get_readiness)
    get_metrics = _awaited(Client.get_metrics)

    create_game = _awaited(Client.create_game)
    list_games = _iterated(Client.list_games)
    get_game = _awaited(Client.get_game)
    update_game = _awaited(Client.update_game)
    abort_game = _awaited(Client.abort_game)
    get_record = _awaited(Client.get_record)
    join_game = _awaited(Client.join_game)
    leave_game = _awaited(Client.leave_game)
    decline_game = _awaited(Client.decline_game)
    get_hand = _awaited(Client.get_hand)
    rematch = _awaited(Client.rematch)

    make_move = _awaited(Client.make_move)
    return_to_seat = _awaited(Client.return_to_seat)
    list_moves = _iterated(Client.list_moves)
    take_turns = _awaited(Client.take_turns)

    list_events = _iterated(Client.list_events)
    stream_events = _iterated(Client.stream_events)

    list_history = _iterated(Client.list_history)
    export_history = _iterated(Client.export_history)
    download_history = _iterated(Client.download_history)
    list_player_stats = _iterated(Client.list_player_stats)

    find_game = _awaited(Client.find_game)
    get_leaderboard = _iterated(Client.get_leaderboard)
    list_rating_changes = _iterated(Client.list_rating_changes)

    create_pool = _awaited(Client.create_pool)
    list_pools = _iterated(Client.list_pools)
    get_pool = _awaited(Client.get_pool)
    update_pool = _awaited(Client.update_pool)
    delete_pool = _awaited(Client.delete_pool)
    get_pool_leaderboard = _iterated(Client.get_pool_leaderboard)
    get_pool_standing = _awaited(Client.get_pool_standing)

    create_club = _awaited(Client.create_club)
    list_clubs = _iterated(Client.list_clubs)
    get_club = _awaited(Client.get_club)
    update_club = _awaited(Client.update_club)
    delete_club = _awaited(Client.delete_club)
    add_member = _awaited(Client.add_member)
    upload_club_roster = _awaited(Client.upload_club_roster)
    list_members = _iterated(Client.list_members)
    get_member = _awaited(Client.get_member)
    update_member = _awaited(Client.update_member)
    remove_member = _awaited(Client.remove_member)

    create_ladder = _awaited(Client.create_ladder)
    list_ladders = _iterated(Client.list_ladders)
    get_ladder = _awaited(Client.get_ladder)
    update_ladder = _awaited(Client.update_ladder)
    delete_ladder = _awaited(Client.delete_ladder)
    enter_ladder = _awaited(Client.enter_ladder)
    leave_ladder = _awaited(Client.leave_ladder)
    list_versions = _iterated(Client.list_versions)
    list_ladder_standings = _iterated(Client.list_ladder_standings)
    get_ladder_standings_csv = _awaited(Client.get_ladder_standings_csv)
    list_crosstable = _iterated(Client.list_crosstable)

    create_submission = _awaited(Client.create_submission)
    list_submissions = _iterated(Client.list_submissions)
    get_submission = _awaited(Client.get_submission)
    get_submission_file = _awaited(Client.get_submission_file)
    delete_submission = _awaited(Client.delete_submission)
    get_bot_log = _awaited(Client.get_bot_log)
    create_host_token = _awaited(Client.create_host_token)
    delete_host_token = _awaited(Client.delete_host_token)
    check_in_host = _awaited(Client.check_in_host)
    report_check = _awaited(Client.report_check)
    send_bot_logs = _awaited(Client.send_bot_logs)

    create_tournament = _awaited(Client.create_tournament)
    list_tournaments = _iterated(Client.list_tournaments)
    get_tournament = _awaited(Client.get_tournament)
    update_tournament = _awaited(Client.update_tournament)
    cancel_tournament = _awaited(Client.cancel_tournament)
    start_tournament = _awaited(Client.start_tournament)
    pause_tournament = _awaited(Client.pause_tournament)
    resume_tournament = _awaited(Client.resume_tournament)
    void_game = _awaited(Client.void_game)
    add_entrant = _awaited(Client.add_entrant)
    upload_roster = _awaited(Client.upload_roster)
    list_entrants = _iterated(Client.list_entrants)
    withdraw_entrant = _awaited(Client.withdraw_entrant)
    check_in_entrant = _awaited(Client.check_in_entrant)
    reinstate_entrant = _awaited(Client.reinstate_entrant)
    update_entrant = _awaited(Client.update_entrant)
    list_rounds = _iterated(Client.list_rounds)
    list_standings = _iterated(Client.list_standings)
    get_standings_csv = _awaited(Client.get_standings_csv)
    get_archive = _awaited(Client.get_archive)
    download_archive = _iterated(Client.download_archive)

    create_player = _awaited(Client.create_player)
    list_managed_players = _iterated(Client.list_managed_players)
    get_player = _awaited(Client.get_player)
    update_player = _awaited(Client.update_player)
    erase_player = _awaited(Client.erase_player)
    replace_token = _awaited(Client.replace_token)
    create_play_token = _awaited(Client.create_play_token)

    create_webhook = _awaited(Client.create_webhook)
    list_webhooks = _iterated(Client.list_webhooks)
    get_webhook = _awaited(Client.get_webhook)
    update_webhook = _awaited(Client.update_webhook)
    rotate_webhook_secret = _awaited(Client.rotate_webhook_secret)
    delete_webhook = _awaited(Client.delete_webhook)
    list_deliveries = _iterated(Client.list_deliveries)
    send_test_delivery = _awaited(Client.send_test_delivery)
