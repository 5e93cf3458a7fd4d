"""Makes all that anybody is shown of a ladder. It is for the members of its club."""

import math
from collections import defaultdict
from typing import NamedTuple

from mookao.clock import now_ms
from mookao.json_values import Json
from mookao.pacing import paced
from mookao.rules.registry import stored_options
from mookao.rules.times import write_optional_time, write_time
from mookao.service import membership
from mookao.service.backend import Backend, need_database
from mookao.service.caller import Caller
from mookao.service.ladders.changes import load_as_member
from mookao.service.ladders.presence import who_is_online
from mookao.service.paging import offset_of, page
from mookao.service.problems import not_found
from mookao.store.clubs import queries as clubs
from mookao.store.clubs.state import Member
from mookao.store.ladders import queries
from mookao.store.ladders.state import Figures, FormerMember, Ladder, LadderEntrant, Version


class _Row(NamedTuple):
    entrant: LadderEntrant
    member: Member | FormerMember | None
    figures: Figures
    rank: int | None = None
    member_rank: int | None = None


def show_ladder(ladder: Ladder) -> Json:
    return {
        "id": ladder.id,
        "club_id": ladder.club_id,
        "name": ladder.name,
        "status": ladder.status_at(now_ms()),
        "ruleset": ladder.ruleset,
        "rules": stored_options(ladder.ruleset, ladder.rules),
        "table_size": ladder.table_size,
        "turn_seconds": ladder.turn_ms / 1000,
        "game_seconds": ladder.game_ms and ladder.game_ms / 1000,
        "house_bots": ladder.house_bots,
        "parallel_tables": ladder.parallel_tables,
        "games_per_version": ladder.games_per_version,
        "versions_per_day": ladder.versions_per_day,
        "hosted_only": ladder.hosted_only,
        "final": ladder.final_at is not None,
        "games_finished": ladder.games_finished,
        "games_playing": len(ladder.tables),
        "created_at": write_time(ladder.created_at),
        "ends_at": write_optional_time(ladder.ends_at),
    }


def get_ladder(backend: Backend, caller: Caller, ladder_id: str) -> Json:
    return show_ladder(load_as_member(backend, caller, ladder_id)[0])


def list_ladders(backend: Backend, caller: Caller, club_id: str, cursor: str | None, limit: int) -> Json:
    club, start = membership.check_member(backend, club_id, caller), offset_of(cursor)
    found = queries.load_many(backend.db, reversed(club.ladder_ids))
    return page(list(map(show_ladder, found[start : start + limit])), start + limit, len(found))


def list_standings(backend: Backend, caller: Caller, ladder_id: str, cursor: str | None, limit: int) -> Json:
    ladder, club = load_as_member(backend, caller, ladder_id)
    start, rows = offset_of(cursor), _rows(backend, ladder)
    items = _show_rows(backend, ladder, rows[start : start + limit], membership.may_manage(club, caller))
    return page(items, start + limit, len(rows)) | {"final": ladder.final_at is not None}


def list_grades(backend: Backend, caller: Caller, ladder_id: str) -> list[Json]:
    """Returns the standings, and a row for each other member but the admins, with why it isn't in them."""
    ladder, club = load_as_member(backend, caller, ladder_id)
    db, for_admin, until = backend.db, membership.may_manage(club, caller), ladder.final_at or math.inf
    shown = _show_rows(backend, ladder, _rows(backend, ladder), for_admin)
    ranked = {row["player_id"] for row in shown}
    statuses: dict[str, set[str]] = defaultdict(set)
    for submission in paced(clubs.submissions(db, club.id, clubs.ALL) if for_admin else ()):
        if submission.created_at <= until:
            statuses[submission.player_id].add(submission.status)
    withdrawn = {one.key for one in queries.entrants(db, ladder.id, with_former=True)}

    def status_of(player_id: str) -> str:
        if player_id in withdrawn:
            return "withdrawn"
        if not for_admin or "active" in statuses[player_id]:  # submissions are private
            return "not_entered"
        return next((status for status in ("checking", "failed") if status in statuses[player_id]), "no_bot")

    others = [
        {"name": member.name, "player_id": member.player_id, "status": status_of(member.player_id)}
        | ({"external_id": member.external_id} if for_admin else {})
        for member in paced(clubs.all_members(db, club.id))
        if member.player_id not in ranked and member.role != "admin" and member.joined_at <= until
    ]
    return [row | {"final": ladder.final_at is not None} for row in (*shown, *others)]


def list_crosstable(backend: Backend, caller: Caller, ladder_id: str, cursor: str | None, limit: int) -> Json:
    ladder, _ = load_as_member(backend, caller, ladder_id)
    start, rows = offset_of(cursor), {row.entrant.version.number: row for row in _rows(backend, ladder)}
    some = list(rows)[start : start + limit]
    found = need_database(backend).ladder_pairs(ladder.id, some, list(rows))
    pairs = {(pair.version, pair.opponent): pair for pair in paced(found)}

    def opponents(version: int) -> list[Json]:
        return [
            {"player_id": row.entrant.player_id, "bot": row.entrant.bot}
            | {"games": pair.games, "score": pair.points / pair.games / 2}
            for other, row in rows.items()
            if (pair := pairs.get((version, other)))
        ]

    items = [_show_entrant(rows[version]) | {"opponents": opponents(version)} for version in paced(some)]
    return page(items, start + limit, len(rows))


def list_versions(
    backend: Backend, caller: Caller, ladder_id: str, player_id: str, cursor: str | None, limit: int
) -> Json:
    ladder, _ = load_as_member(backend, caller, ladder_id)
    start, found = (
        offset_of(cursor),
        versions_of(backend, ladder, caller.id if player_id == "me" else player_id),
    )
    if not found:
        raise not_found("entrant", player_id)
    return page(found[start : start + limit], start + limit, len(found))


def versions_of(backend: Backend, ladder: Ladder, player_id: str) -> list[Json]:
    entrant = queries.entrant(backend.db, ladder.id, player_id)
    versions = queries.versions(backend.db, ladder.id, player_id)
    figures = queries.figures(backend.db, ladder.id, (version.number for version in versions))
    current = entrant.version.number if entrant and not entrant.has_left else None
    return [
        {"player_id": player_id, "number": number, "version": version.label}
        | {"current": version.number == current, "created_at": write_time(version.created_at)}
        | _show_figures(version, figures[version.number])
        for number, version in paced(enumerate(versions, 1))
    ]


def _rows(backend: Backend, ladder: Ladder) -> list[_Row]:
    """Returns the rows, best first and unranked last, without those who left before the ladder finished."""
    entrants = queries.entrants(backend.db, ladder.id)
    members = clubs.members(backend.db, ladder.club_id, filter(None, (one.player_id for one in entrants)))
    figures = queries.figures(backend.db, ladder.id, (one.version.number for one in entrants))
    rows = [
        _Row(one, one.former_member or members.get(one.key), figures[one.version.number])
        for one in entrants
        if one.bot or one.former_member or one.key in members
    ]
    rows.sort(key=lambda row: (row.figures.rating is None, -(row.figures.rating or 0)))
    ranked = [row for row in rows if row.figures.games >= ladder.games_per_version]
    is_as_published = ladder.status_at(now_ms()) == "finished" and not ladder.ranks_members_alone
    ranks = _ranks(ranked)
    member_ranks = ranks if is_as_published else _ranks([row for row in ranked if not row.entrant.bot])
    return [
        *(
            row._replace(rank=ranks[row.entrant.key], member_rank=member_ranks.get(row.entrant.key))
            for row in ranked
        ),
        *(row for row in rows if row.entrant.key not in ranks),
    ]


def _ranks(rows: list[_Row]) -> dict[str, int]:
    """Returns each entrant's rank, given rows that are in order. Equal ratings share a rank."""
    by_rating = {row.figures.rating: rank for rank, row in reversed(list(enumerate(rows, 1)))}
    return {row.entrant.key: by_rating[row.figures.rating] for row in rows}


def _show_rows(backend: Backend, ladder: Ladder, rows: list[_Row], for_admin: bool) -> list[Json]:
    online = who_is_online(backend, ladder, [row.entrant for row in rows])
    return [
        {"rank": row.rank, "member_rank": row.member_rank}
        | {"status": "house_bot" if row.entrant.bot else "ranked" if row.rank else "too_few_games"}
        | _show_entrant(row)
        | _show_figures(row.entrant.version, row.figures)
        | {"online": row.entrant.number in online}
        | ({"external_id": row.member and row.member.external_id} if for_admin else {})
        for row in paced(rows)
    ]


def _show_entrant(row: _Row) -> Json:
    entrant = row.entrant
    name = row.member.name if row.member else entrant.bot
    return {
        "player_id": entrant.player_id,
        "bot": entrant.bot,
        "name": name,
        "version": entrant.version.label,
    }


def _show_figures(version: Version, figures: Figures) -> Json:
    return {
        "games": figures.games,
        "score": figures.score,
        "rating": figures.rating,
        "rating_interval": figures.interval,
        "faults": figures.faults,
        "timeouts": figures.timeouts,
        "resignations": figures.resignations,
        "hosted": bool(version.submission_id),
    }
