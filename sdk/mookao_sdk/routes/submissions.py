"""Bots that a club's members hand in, and what its host needs to play them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import cast

from mookao_sdk.routes.base import Routes, once, segment
from mookao_sdk.routes.clubs import club_path
from mookao_sdk.routes.games import game_path
from mookao_sdk.types import BotLog, BotSubmission, HostToken, HostWork, LogsTaken, NewBotLog
from mookao_sdk.wire import BYTES


class SubmissionRoutes(Routes):
    def create_submission(
        self,
        club_id: str,
        file: bytes,
        *,
        player_id: str | None = None,
        file_name: str | None = None,
        idempotency_key: str | None = None,
    ) -> BotSubmission:
        """Hands in a .py file, or a zip of a bot's folder. The host checks it, and then plays your seats.

        With `player_id`, an admin hands it in for that member, even after the member's deadline.
        """
        if not isinstance(file, bytes):
            raise TypeError('A submission is the bytes of a file: Path("bot.py").read_bytes().')
        headers = once(idempotency_key) | {"Content-Type": BYTES}
        path, query = f"{club_path(club_id)}/submissions", {"player_id": player_id, "file_name": file_name}
        return cast(BotSubmission, self._request("POST", path, file, query=query, headers=headers))

    def list_submissions(
        self,
        club_id: str,
        *,
        player_id: str | None = None,
        status: str | None = None,
        page_size: int | None = None,
    ) -> Iterator[BotSubmission]:
        """Lists your own submissions, or for an admin all, newest first."""
        return self._items(
            f"{club_path(club_id)}/submissions", player_id=player_id, status=status, limit=page_size
        )

    def get_submission(self, club_id: str, submission_id: str) -> BotSubmission:
        return cast(BotSubmission, self._request("GET", _path(club_id, submission_id)))

    def get_submission_file(self, club_id: str, submission_id: str, *, to_run: bool | None = None) -> bytes:
        """With `to_run`, it is what the host gets: a copy, if an earlier release read it in another way."""
        path = f"{_path(club_id, submission_id)}/file"
        return cast(bytes, self._request("GET", path, query={"to_run": to_run}, headers={"Accept": BYTES}))

    def delete_submission(self, club_id: str, submission_id: str) -> None:
        """Deleting the active one takes you off the club's ladders."""
        self._request("DELETE", _path(club_id, submission_id), done_if=(404,))

    def get_bot_log(self, game_id: str, seat: int | str = "me") -> BotLog:
        """Returns what a submission printed in a game that is over, and its faults."""
        return cast(BotLog, self._request("GET", f"{game_path(game_id)}/logs/{segment(seat)}"))

    def create_host_token(self, club_id: str) -> HostToken:
        """Makes a host token, and ends the one before. The methods below need a client with this token."""
        return cast(HostToken, self._request("POST", f"{club_path(club_id)}/host-token"))

    def delete_host_token(self, club_id: str) -> None:
        self._request("DELETE", f"{club_path(club_id)}/host-token")

    def check_in_host(
        self,
        club_id: str,
        run_id: str,
        max_games: int,
        *,
        ready: Mapping[str, int] | None = None,
        cannot_start: Mapping[str, str] | None = None,
        takes_over: bool = False,
    ) -> HostWork:
        said = {"run_id": run_id, "max_games": max_games, "ready": ready, "takes_over": takes_over}
        said["cannot_start"] = cannot_start
        return cast(HostWork, self._request("POST", f"{club_path(club_id)}/check-ins", said))

    def report_check(self, club_id: str, submission_id: str, passed: bool, log: str) -> None:
        self._request("POST", f"{_path(club_id, submission_id)}/check", {"passed": passed, "log": log})

    def send_bot_logs(self, club_id: str, logs: Sequence[NewBotLog]) -> LogsTaken:
        return cast(LogsTaken, self._request("POST", f"{club_path(club_id)}/logs", {"logs": logs}))


def _path(club_id: str, submission_id: str) -> str:
    return f"{club_path(club_id)}/submissions/{segment(submission_id)}"
