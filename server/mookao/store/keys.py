"""Names every Redis key and channel. Stored data depends on them, so none is ever changed.

A key is `<prefix>:{<tag>}:<name>`. Keys with one tag are on one node of a cluster, so one script can write
them all. Whatever has an id that names a partition has that for a tag, and so do its indexes: `{p3}`.
Users' text is never part of a key: only ids, the names of rulesets, and hashes are.
"""

import hashlib
from enum import StrEnum
from typing import Literal, get_args

from mookao.store.ids import CLUB, LADDER, POOL, TOURNAMENT, partition_of

# A list of games or tournaments belongs to a player's or a club's id, to this, or to `managed_by(owner)`.
LISTED = "listed"

GameLog = Literal["moves", "events"]
TournamentPart = Literal[
    "entrants", "rounds", "tables", "fixtures", "order", "live", "voided", "ready", "chores", "names"
]
TOURNAMENT_PARTS: tuple[TournamentPart, ...] = get_args(TournamentPart)
ClubPart = Literal["members", "order", "external-ids", "submissions", "submission-lists", "host"]
CLUB_PARTS: tuple[ClubPart, ...] = get_args(ClubPart)
LadderPart = Literal["entrants", "versions", "progress", "figures", "fit"]
LADDER_PARTS: tuple[LadderPart, ...] = get_args(LadderPart)


class Schedule(StrEnum):
    """A schedule is a sorted set in each partition, of things by when each next needs a worker."""

    GAMES = "due"  # deadlines, quick house bots, and games that never start
    SLOW_BOTS = "slow"  # games in which a house bot must think, kept apart so that they delay no clock
    HISTORY = "history"  # ended games that are to move to the database
    TOURNAMENT_GAMES = "tournament-games"  # tournaments with games to arrange, make or stop
    TOURNAMENT_JOBS = "tournament-jobs"  # those with a round to pair, an archive to seal, or an expiry
    DELETED_CLUBS = "deleted-clubs"  # clubs whose games, tournaments and members are still to be deleted
    DELETED_FILES = "deleted-files"  # submissions and logs that are still to be deleted from the database
    LADDERS = "ladders"  # those that may have a game to count or to start
    LADDER_JOBS = "ladder-jobs"  # those to rate again, or to delete
    POOLS = "pools"  # those that are to open, to end, to become final, or to be deleted
    OUTBOXES = "outboxes"  # webhooks with deliveries waiting
    SLOW_OUTBOXES = "slow-outboxes"  # those whose receiver failed or was slow last time


class Stream(StrEnum):
    """Each partition has these streams, which commits fill and workers empty."""

    RESULTS = "results"  # an item is the id of a rated or tournament game that has ended
    NOTICES = "notices"  # an item is a MessagePack list of (game id, first seq, last seq), for webhooks
    CHANGES = "changes"  # an item is a Notice of a tournament, a club, a ladder or a pool


class Audience(StrEnum):
    """Names the processes that listen on a channel."""

    WEB = "web"
    WORKERS = "workers"


def managed_by(owner_id: str) -> str:
    """Stands in for all of an owner's managed players."""
    return f"{owner_id}+"


def challenges_to(player_id: str) -> str:
    """Names the list of waiting games that keep a seat for this player."""
    return f"{player_id}:challenges"


def token_of(holder_id: str) -> str:
    """Names the topic that tells that a player's or a host's token, or its rights, may have ended."""
    return f"{holder_id}:token"


def saves_of(tournament_id: str) -> str:
    """Names the topic that tells of each commit of a tournament."""
    return f"{tournament_id}:saved"


def connected(caller_id: str) -> str:
    """Names a caller among those online, while it has any request waiting or a live connection."""
    return f"{caller_id}:connected"


def comings_of(name: str) -> str:
    """Names the topic that tells when this name comes online at a web process, or leaves it."""
    return f"{name}:online"


def host_of(club_id: str) -> str:
    """Stands in for a player where a club's host is meant."""
    return f"{club_id}:host"


def default_pool_id(ruleset: str, club_id: str | None) -> str:
    """Names the pool that is meant when none is named: a ruleset's public one, or a club's own."""
    return f"{ruleset}-{club_id}" if club_id else ruleset


def field_for(text: str) -> str:
    """Stands in for a user's text as a field of a hash."""
    return _hash(text)[:32]


class Keys:
    def __init__(self, prefix: str, database: int = 0) -> None:
        self.prefix = prefix
        # Channels are common to all of a Redis's databases, and a restored copy has the same ids.
        self._channels = f"{prefix}:bell{database or ''}"
        self.start = f"{prefix}:{{"  # of every key; a longer prefix that starts with ours doesn't match
        self.meta = self.tagged("meta", "store")  # hash: format, partitions, heartbeat, history's id
        self.metric_totals = self.tagged("meta", "totals")  # hash
        self.waiter_counts = self.tagged("meta", "waiters")  # hash, by web process
        self.workers = self.tagged("meta", "workers")  # hash, by worker
        self.listeners_copied = self.tagged("meta", "listeners-copied")  # how many partitions have a copy

        self.backups = f"{prefix}:backups"  # set: those under way. With no tag, it is in no backup itself.
        self.hosts_lease = f"{prefix}:hosts-lease"  # the `serve` that runs the hosts; likewise in no backup
        self.web_processes = f"{prefix}:web-processes"  # sorted set, by their last report; likewise

    def tagged(self, tag: str, name: str) -> str:
        return f"{self.start}{tag}}}:{name}"

    def in_partition(self, partition: int, name: str) -> str:
        return f"{self.start}p{partition}}}:{name}"

    def unused_beside(self, key: str) -> str:
        """Names a key with the same tag, which is never written."""
        return f"{key}:unused"

    def channel(self, audience: Audience, topic: str = "") -> str:
        """Names a channel. Each process hears its audience's, and a web process one for each topic too."""
        shared = f"{self._channels}:{audience}"
        return f"{shared}:{topic}" if topic and audience == Audience.WEB else shared

    def online_at(self, process: str) -> str:
        """Names a sorted set of who is online at one web process. It is in no backup."""
        return f"{self.prefix}:online:{process}"

    def schedule(self, partition: int, schedule: Schedule) -> str:
        return self.in_partition(partition, schedule)

    def stream(self, partition: int, stream: Stream) -> str:
        return self.in_partition(partition, stream)

    # Games

    def game(self, game_id: str) -> str:
        return self.in_partition(partition_of(game_id) or 0, game_id)

    def game_log(self, game_id: str, log: GameLog) -> str:
        """Names a list."""
        return self.in_partition(partition_of(game_id) or 0, f"{game_id}:{log}")

    def game_with_logs(self, game_id: str) -> tuple[str, str, str]:
        """Names a game, its moves and its events."""
        key = self.game(game_id)
        return key, f"{key}:moves", f"{key}:events"

    def in_history(self, game_id: str) -> str:
        """Names one of 1,024 sets in each partition, of the ids of games that have moved to the database."""
        return self.in_partition(partition_of(game_id) or 0, f"history:{game_id[-2:]}")

    def games_pattern(self, partition: int) -> str:
        """Returns a pattern for SCAN. A key that matches ends in a colon and the game's id."""
        return self.in_partition(partition, f"g{partition}_{'?' * 20}")

    def turns(self, partition: int, holder: str) -> str:
        """Names a sorted set of the games in which `holder` is to move, by deadline."""
        return self.in_partition(partition, f"turns:{holder}")

    def live_games(self, partition: int, follower: str) -> str:
        """Names a sorted set, whose members start with the time of creation."""
        return self.in_partition(partition, f"live:{follower}")

    def ended_games(self, partition: int, follower: str) -> str:
        """Names a stream."""
        return self.in_partition(partition, f"ended:{follower}")

    # Players

    def player(self, player_id: str) -> str:
        return self.tagged(player_id, "player")

    @property
    def players_pattern(self) -> str:
        """Returns a pattern for SCAN. A key that matches has the player's id for its tag."""
        return self.player(f"u_{'?' * 20}")

    def play_token(self, player_id: str, token_hash: bytes) -> str:
        return self.tagged(player_id, f"play-token:{token_hash.hex()}")

    def managed_players(self, owner_id: str) -> str:
        """Names a set."""
        return self.tagged(owner_id, "managed")

    def joined_clubs(self, player_id: str) -> str:
        """Names the set of a player's clubs, with those that it has left."""
        return self.tagged(player_id, "clubs")

    def promised_games(self, player_id: str) -> str:
        return self.tagged(player_id, "promised")

    def obsolete_tournaments(self, player_id: str) -> str:
        """Names a set that an earlier release kept. It is only ever deleted."""
        return self.tagged(player_id, "tournaments")

    def bar(self, partition: int, player_id: str) -> str:
        """Names the key that, for a few minutes, keeps a player, a membership or a club out of play."""
        return self.in_partition(partition, f"barred:{player_id}")

    def idempotent_request(self, caller_id: str, route: str, idempotency_key: str) -> str:
        return self.tagged(caller_id, f"receipt:{_hash(f'{route} {idempotency_key}')[:32]}")

    def rate_counter(self, who: str, what: str) -> str:
        """`who` is a player's id or an address."""
        return self.tagged(_hash(who)[:24], f"rate:{what}")

    # Pools. All of a pool's ratings share one tag, so that one commit rates a whole table.

    def pool(self, pool_id: str) -> str:
        return self.in_partition(partition_of(pool_id, POOL) or 0, pool_id)

    def pools_of(self, club_id: str | None) -> str:
        """Names the list of the pools that were made for a club, or for everybody."""
        return f"{self.club(club_id)}:pools" if club_id else self.in_partition(0, "public-pools")

    def pool_seats(self, partition: int) -> str:
        """Names a sorted set, whose members start with a pool's id."""
        return self.in_partition(partition, "pool-seats")

    def rating(self, pool_id: str, player_id: str) -> str:
        return self._of_pool(pool_id, player_id)

    def rating_history(self, pool_id: str, player_id: str) -> str:
        """Names a list."""
        return self._of_pool(pool_id, f"{player_id}:history")

    def rated_mark(self, pool_id: str, game_id: str) -> str:
        return self._of_pool(pool_id, game_id)

    def leaderboard(self, pool_id: str) -> str:
        """Names a sorted set."""
        return self._of_pool(pool_id, "leaderboard")

    def _of_pool(self, pool_id: str, name: str) -> str:
        """A pool that was made has its ratings beside its document. One that is built in has no document."""
        if partition_of(pool_id, POOL) is None:
            return self.tagged(f"ratings-{pool_id}", name)
        return f"{self.pool(pool_id)}:{name}"

    def queue(self, pool_id: str, table_size: int) -> str:
        return self.tagged(f"pool-{pool_id}-{table_size}", "tables")

    def queue_choice(self, pool_id: str, table_size: int, dedup_id: str) -> str:
        """Names the key that holds the game which one matchmaking request was sent to."""
        return self.tagged(f"pool-{pool_id}-{table_size}", dedup_id)

    # Tournaments

    def tournament(self, tournament_id: str) -> str:
        return self.in_partition(partition_of(tournament_id, TOURNAMENT) or 0, tournament_id)

    def tournament_part(self, tournament_id: str, part: TournamentPart) -> str:
        return f"{self.tournament(tournament_id)}:{part}"

    def followed_tournaments(self, partition: int, follower: str) -> str:
        """Names a sorted set, whose members start with the time of creation."""
        return self.in_partition(partition, f"tournaments:{follower}")

    def open_tournaments(self, partition: int, organiser_id: str) -> str:
        """Names a set."""
        return self.in_partition(partition, f"organises:{organiser_id}")

    # Clubs

    def club(self, club_id: str) -> str:
        return self.in_partition(partition_of(club_id, CLUB) or 0, club_id)

    def club_part(self, club_id: str, part: ClubPart) -> str:
        return f"{self.club(club_id)}:{part}"

    def hosted_here(self, partition: int) -> str:
        """Names the set of the clubs whose bots the server hosts itself."""
        return self.in_partition(partition, "hosted-here")

    # Ladders

    def ladder(self, ladder_id: str) -> str:
        return self.in_partition(partition_of(ladder_id, LADDER) or 0, ladder_id)

    @property
    def ladders_pattern(self) -> str:
        """Returns a pattern for SCAN. A key that matches ends in a colon and the ladder's id."""
        return self.tagged("p*", f"l[0-9]*_{'[a-z2-7]' * 20}")

    def ladder_part(self, ladder_id: str, part: LadderPart) -> str:
        return f"{self.ladder(ladder_id)}:{part}"

    # Webhooks

    def webhooks(self, player_id: str) -> str:
        return self.tagged(player_id, "webhooks")

    def listeners(self, partition: int) -> str:
        """Names the set of players who have a webhook. Other players' games make no notices."""
        return self.in_partition(partition, "listeners")

    def outbox(self, partition: int, webhook_id: str) -> list[str]:
        """Names an outbox's five keys, in the order in which its scripts take them."""
        parts = ("state", "deliveries", "order", "waiting", "settled")
        return [self.in_partition(partition, f"{webhook_id}:{part}") for part in parts]


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
