"""docs/architecture.md names the files that a move passes through on its way to Redis."""

import re
import traceback
from pathlib import Path

import mookao
from mookao.api.app import create_app
from mookao.service.backend import Backend
from tests.support.manual import page

PACKAGE = Path(mookao.__file__).parent


def test_the_calls_from_the_view_to_the_script_pass_through_just_the_files_named(server, monkeypatch):
    player = server.register()
    hand = player.hand(player.create(seats=["me", "me"]))
    backend = Backend(server.config)
    stacks, runs = [], backend.db.runs
    monkeypatch.setattr(
        backend.db,
        "runs",
        lambda *some, **more: stacks.append(traceback.extract_stack()) or runs(*some, **more),
    )
    answer = (
        create_app(backend)
        .test_client()
        .post(
            f"/v1/games/{hand['game_id']}/moves",
            json={"turn_token": hand["turn_token"], "move": hand["legal_moves"][0]},
            headers={"Authorization": f"Bearer {player.token}"},
        )
    )
    assert answer.status_code == 201

    [stack] = stacks
    from_the_view = stack[[frame.name for frame in stack].index("make_move") :]
    paths = [Path(frame.filename) for frame in from_the_view]
    files = dict.fromkeys(path.relative_to(PACKAGE).as_posix() for path in paths if PACKAGE in path.parents)
    del files["store/redis/batcher.py"]  # it only calls back into the writer, as the page says
    section = page("docs/architecture.md").partition("## The path of a move")[2].partition("\n## ")[0]
    assert re.findall(r"^\d\. \[`(.*?)`\]", section, re.MULTILINE) == list(files)
    assert len(files) <= 5
