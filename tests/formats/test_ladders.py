"""Format 3 of backups, which has submissions. Its files are never edited."""

import json
from pathlib import Path

from mookao.service.ladders import rating
from tests.formats.test_released import as_then
from tests.support.backups import Store
from tests.support.server import Caller, Server

HERE = Path(__file__).parent


def test_a_backup_with_a_ladder_gives_the_same_answers_and_the_same_sums(redis_server, new_database):
    saved = json.loads((HERE / "backup-3.json").read_bytes())
    target = Store(redis_server.url, database=new_database())
    target.succeeds("restore", HERE / "backup-3.bin")
    with Server(role="web", **target.settings) as server:
        ala = Caller(server.url, saved["token"])
        assert rating.refresh(server.backend, saved["ladder_id"]) is None
        for path, answer in saved["answers"].items():
            assert as_then(ala.get(path), answer) == answer
        assert ala.request("GET", saved["file"], expect=200).content.decode() == saved["source"]
