"""What a release wrote opens in every later one. These files are never edited: a new format adds its own."""

import json
from pathlib import Path

import pytest

from mookao.lab.verify import verify
from tests.support.processes import eventually, mookao, output_of
from tests.support.server import Caller, Server

HERE = Path(__file__).parent


@pytest.mark.parametrize(
    "name", sorted(path.name for kind in ("record", "archive") for path in HERE.glob(f"{kind}-*.json"))
)
def test_a_record_or_archive_still_holds(name):
    data = (HERE / name).read_bytes()
    assert verify(data).digest == json.loads(data)["digest"]


def as_then(now, then):
    """An answer without the fields that were added since."""
    if isinstance(then, dict):
        return {name: as_then(now[name], value) for name, value in then.items()}
    return [as_then(*pair) for pair in zip(now, then, strict=True)] if isinstance(then, list) else now


def test_stored_data_gives_the_same_answers_and_play_goes_on(any_redis_url):
    saved = json.loads((HERE / "backup-1.json").read_bytes())
    server = Server(any_redis_url, role="web")
    restore = mookao("restore", HERE / "backup-1.bin", **server.settings)
    output_of(*restore.command, env=restore.env)
    with server:
        ala = Caller(server.url, saved["token"])
        for path, answer in saved["answers"].items():
            assert as_then(ala.get(path), answer) == answer
        archive = ala.request("GET", f"{saved['finished_tournament']}/archive").content
        assert verify(archive).digest == saved["answers"][saved["finished_tournament"]]["digest"]
        [hand] = ala.turns(managed=True)["turns"]
        assert hand["rules"]["stalemate"] is False  # it was dealt before there was such a rule
        move = {
            "game_id": saved["live_game"],
            "turn_token": hand["turn_token"],
            "move": hand["legal_moves"][0],
        }
        assert ala.turns(managed=True, moves=[move])["results"][0]["status"] == 201
        with server.another_worker():
            ala.post(f"{saved['paused_tournament']}/resume", None, 200)
            eventually(lambda: ala.get(saved["paused_tournament"])["status"] == "finished")
