import json
import shutil
from pathlib import Path

import pytest

from tests.support.processes import output_of, program


@pytest.mark.downloads
def test_generated_types_narrow_and_their_client_plays_a_game(server, tmp_path):
    folder = shutil.copytree(Path(__file__).with_name("typescript"), tmp_path / "client")
    tools = folder / "node_modules" / ".bin"
    output_of(program("npm"), "install", "--no-audit", "--no-fund", "--ignore-scripts", cwd=folder)
    output_of(tools / "openapi-typescript", f"{server.url}/openapi.json", "-o", "api.ts", cwd=folder)
    sources = ["play.ts", "narrowing.ts"]
    output_of(tools / "tsc", "--strict", "--module", "nodenext", "--skipLibCheck", *sources, cwd=folder)
    script = "import('./play.js').then(m => m.play(process.argv[1])).then(JSON.stringify).then(console.log)"
    hand = json.loads(output_of("node", "-e", script, server.url, cwd=folder))
    assert hand["result"]["reason"] == "went_out"
    assert server.anybody.game(hand["game_id"])["result"] == hand["result"]
