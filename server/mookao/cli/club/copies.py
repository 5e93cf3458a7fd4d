"""Finds the files that more than one member of a club has handed in."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from mookao.cli.organiser.target import Target
from mookao_sdk.types import BotSubmission


def identical_files(
    club: Target, submissions: Sequence[BotSubmission], shown_ids: Collection[str]
) -> Iterator[list[BotSubmission]]:
    """Yields, for each shown file that several members have sent, each one's first sending, oldest first.

    `submissions` are all the club's, newest first. A version's name is public, and short enough to forge in
    order to frame its author, so the files themselves are compared.
    """
    by_version = defaultdict(list)
    for one in reversed(submissions):
        by_version[one["version"], one["size"]].append(one)

    def is_shared(alike: list[BotSubmission]) -> bool:
        return len({one["player_id"] for one in alike}) > 1 and any(one["id"] in shown_ids for one in alike)

    for suspects in filter(is_shared, by_version.values()):
        by_content = defaultdict(list)
        for one in suspects:
            by_content[hashlib.sha256(club.client.get_submission_file(club.id, one["id"])).digest()].append(
                one
            )
        for same in filter(is_shared, by_content.values()):
            first: dict[str, BotSubmission] = {}
            for one in same:
                first.setdefault(one["player_id"], one)
            yield list(first.values())
