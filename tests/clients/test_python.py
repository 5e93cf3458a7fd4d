import json
import os
import sys

import pytest

from tests.support.processes import output_of
from tests.support.spec import spec

PLAY = """
import sys
from generated import AuthenticatedClient
from generated.api.events import list_events, stream_events
from generated.api.games import create_game
from generated.api.history import export_history
from generated.api.moves import make_move
from generated.api.seats import get_hand
from generated.models import Event, Game, NewGame, Submission

client = AuthenticatedClient(sys.argv[1], token=sys.argv[2], httpx_args={"trust_env": False})
new = NewGame.from_dict({"ruleset": "makao", "seats": ["me", "bot:greedy"], "rules": {"jokers": 1}})
game = create_game.sync(client=client, body=new)
while (hand := get_hand.sync(game.id, "me", client=client, wait=20)).turn_token:
    move = {"turn_token": hand.turn_token, "move": hand.legal_moves[0].to_dict()}
    make_move.sync(game.id, client=client, body=Submission.from_dict(move))
assert game.rules["jokers"] == 1
events = list_events.sync(game.id, client=client).items
assert any(event.type_ == "played" and event.cards for event in events)

# It reads what a later release may add.
turn = {"seq": 1, "at": "2027-01-01T00:00:00Z", "type": "turn", "pending": {"type": "dance"}}
assert Event.from_dict(turn).pending.type_ == "dance"
assert Event.from_dict(turn | {"type": "danced", "steps": 3})["steps"] == 3
assert Game.from_dict(game.to_dict() | {"ruleset": "uno", "rules": {}}).ruleset == "uno"

assert export_history.sync_detailed(client=client).status_code == 200
print(stream_events.sync(game.id, client=client))
"""


@pytest.mark.downloads
def test_a_client_from_openapi_python_client_plays_a_game_and_reads_its_stream(server, tmp_path):
    tools, ala = tmp_path / "tools", server.register()
    output_of(
        sys.executable, "-m", "pip", "install", "--no-compile", "--target", tools, "openapi-python-client"
    )
    (tmp_path / "config.json").write_text('{"post_hooks": []}')
    (tmp_path / "openapi.json").write_text(json.dumps(spec()))
    here = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(tools)}}
    words = ["--path", "openapi.json", "--meta", "none", "--config", "config.json"]
    output_of(
        sys.executable,
        "-m",
        "openapi_python_client",
        "generate",
        *words,
        "--output-path",
        "generated",
        **here,
    )
    lines = output_of(sys.executable, "-c", PLAY, server.url, ala.token, **here).splitlines()
    events = [json.loads(line[5:]) for line in lines if line.startswith("data:")]
    assert [event["seq"] for event in events] == list(range(1, len(events) + 1))
    assert events[-1]["type"] == "finished"
