"""The export, through the route, the SDK and `mookao export`."""

import gzip
import json

import pytest
from click.testing import CliRunner

from mookao.cli.main import main
from mookao.clock import now_ms
from mookao.lab.verify import verify
from mookao_sdk import Client
from tests.cli.sheets import rows_of
from tests.support.history import DAY, ended_game, exported, into_history
from tests.support.long_games import long_game, store


def export(site, token, *args):
    words = ["export", *map(str, args), "--url", site.url]
    return CliRunner().invoke(main, words, env={"MOOKAO_TOKEN": token}, catch_exceptions=False)


def test_each_line_is_the_games_record_across_pages(site, ala, olek):
    ids = into_history(site, *(ended_game(site, [ala, olek], now_ms() - DAY + 999 * n) for n in range(105)))
    [long_id] = store(site, long_game(site, [ala.id, olek.id], 400))
    site.backend.games.move_to_history([long_id])
    records = list(Client(site.url, ala.token).export_history())
    assert [record["game_id"] for record in records] == [*ids, long_id]
    for record in records[-2:]:
        assert record == ala.get(f"/v1/games/{record['game_id']}/record")
        assert verify(json.dumps(record).encode()).digest == ala.game(record["game_id"])["digest"]


def test_the_sdk_lists_and_counts(site, ala, olek):
    won, lost = into_history(
        site, ended_game(site, [ala, olek], now_ms() - DAY), ended_game(site, [olek, ala])
    )
    client = Client(site.url, ala.token)
    assert [game["id"] for game in client.list_history(page_size=1)] == [lost, won]
    assert [game["id"] for game in client.list_history(won=False)] == [lost]
    assert [(one["games"], one["wins"]) for one in client.list_player_stats()] == [(2, 1)]


def test_the_command_saves_records_plain_or_packed(site, ala, olek, tmp_path):
    into_history(site, ended_game(site, [ala, olek]), ended_game(site, [olek, ala]))
    assert "Saved 2 games" in export(site, ala.token, tmp_path / "all.ndjson").stderr
    export(site, ala.token, tmp_path / "all.ndjson.gz")
    saved = (tmp_path / "all.ndjson").read_bytes()
    assert list(map(json.loads, saved.splitlines())) == exported(ala)
    assert gzip.decompress((tmp_path / "all.ndjson.gz").read_bytes()) == saved
    assert export(site, ala.token, "-").stdout_bytes == saved
    for flag, won in ((["--won"], True), (["--won", "false"], False)):
        assert [json.loads(export(site, ala.token, "-", *flag).stdout)] == exported(ala, won=won)


def test_a_spreadsheet_has_a_row_for_each_seat_and_no_formula(sqlite_site, tmp_path):
    site = sqlite_site
    ala, troll = site.register('Ala "Żółw", 3B'), site.register("=1+1")
    [game_id] = into_history(site, ended_game(site, [ala, troll]))
    export(site, ala.token, tmp_path / "games.csv")
    rows = rows_of(tmp_path / "games.csv")
    assert [(row["name"], row["place"], row["won"], float(row["score"])) for row in rows] == [
        ('Ala "Żółw", 3B', "1", "1", 1),
        ("'=1+1", "2", "0", 0),
    ]
    assert {(row["game_id"], row["ended_at"]) for row in rows} == {(game_id, ala.game(game_id)["ended_at"])}


@pytest.mark.parametrize(
    ("has_token", "args", "cause"),
    [
        (True, ["games.xlsx"], "must end in"),
        (True, ["games.csv", "--since", "wczoraj"], "such as 2026-09-01"),
        (True, ["notes.csv", "--player-id", "nobody"], "no player"),
        (False, ["games.csv"], "token"),
    ],
)
def test_a_refused_export_leaves_the_folder_as_it_was(server, tmp_path, monkeypatch, has_token, args, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.csv").write_text("mine")
    result = export(server, server.register().token if has_token else None, *args)
    assert result.exit_code != 0
    assert cause in result.stderr
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"notes.csv": "mine"}


def test_verify_checks_each_record_of_an_export(sqlite_site, tmp_path):
    site, ala, file = sqlite_site, sqlite_site.register("Ala"), tmp_path / "games.ndjson"
    into_history(site, ended_game(site, [ala, ala]), ended_game(site, [ala, ala]))
    saved = export(site, ala.token, "-").stdout_bytes
    holds, packed = "The export holds: 2 games and 2 moves", tmp_path / "games.ndjson.gz"
    first, second = saved.splitlines(keepends=True)
    for path, content, words in [
        (file, saved, holds),
        (file, b"\xef\xbb\xbf" + saved.replace(b"\n", b"\r\n\r\n"), holds),
        (packed, gzip.compress(saved), holds),
        (file, first + second.replace(b'"places":[1,2]', b'"places":[2,1]'), "Line 2: "),
        (file, saved[:-9], "Line 2: "),
        (file, b"", "empty"),
        (file, saved.decode().encode("utf-16"), "add --encoding utf-16"),
        (packed, gzip.compress(saved)[:-9], "cut short"),
    ]:
        path.write_bytes(content)
        result = CliRunner().invoke(main, ["verify", str(path)], catch_exceptions=False)
        assert (result.exit_code, words in result.output) == (int(words != holds), True), result.output
    file.write_bytes(saved.decode().encode("utf-16"))
    assert holds in CliRunner().invoke(main, ["verify", str(file), "--encoding", "utf-16"]).output
