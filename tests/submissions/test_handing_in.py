"""Submissions on the server, with the host played by hand."""

from mookao.rules.replay import check_record
from mookao.service.games import clocks
from mookao.service.ladders import tables
from mookao.service.players.auth import authenticate
from mookao.service.submissions import logs
from mookao.store import heartbeat
from tests.support.clubs import Club
from tests.support.ladders import Host, Ladder, first_move, hand_in
from tests.support.processes import eventually
from tests.support.roster_files import zipped
from tests.support.server import Caller


def statuses(club, caller, **query):
    return [one["status"] for one in caller.get(f"{club.path}/submissions", **query)["items"]]


def finish(host, hand):
    host.turns(moves=[first_move(hand) | {"move": {"type": "resign"}}])
    return hand["game_id"]


def files_of(server, club):
    with server.backend.history.database.engine.connect() as connection:
        return connection.exec_driver_sql(
            f"SELECT count(*) FROM mookao_files WHERE club_id = '{club.id}'"
        ).scalar()


def test_a_submission_is_stored_checked_and_replaced_and_never_run(any_server, tmp_path):
    club = Club(any_server)
    ala, olek, host = club.add("Ala"), club.add("Olek"), Host(club)
    source = f"open({str(tmp_path / 'ran')!r}, 'w')  # żółw".encode()
    key = {"headers": {"Idempotency-Key": "once"}}
    first = hand_in(club, ala, source, **key)
    assert hand_in(club, ala, source, **key) == first
    broken, older, newer = (hand_in(club, ala, zipped({"bot.py": str(number)})) for number in range(3))
    assert host.check_in()["to_check"] == [one["id"] for one in (first, broken, older, newer)]
    for reader in (ala, club.admin, host):
        assert (
            reader.request("GET", f"{club.path}/submissions/{first['id']}/file", expect=200).content == source
        )

    host.report(first)
    host.report(broken, False, "NameError: ż\0")
    assert statuses(club, ala) == ["checking", "checking", "failed", "active"]
    assert ala.get(f"{club.path}/submissions/{broken['id']}")["log"] == "NameError: ż\0"
    host.report(broken, True, expect=409)
    for submission in (newer, older, newer):
        host.report(submission)
    assert statuses(club, club.admin) == ["active", "replaced", "failed", "replaced"]
    assert statuses(club, ala, status="replaced", limit=1) == ["replaced"]
    assert (statuses(club, olek), host.check_in()["active"]) == ([], [newer["id"]])
    olek.get(f"{club.path}/submissions", 403, player_id=ala.id)
    assert not (tmp_path / "ran").exists()

    ala.delete(f"{club.path}/submissions/{newer['id']}")
    assert host.check_in()["active"] == []
    eventually(lambda: files_of(any_server, club) == 6, "its files to go")
    host.accept(olek)
    ala.delete(f"{club.path}/members/me")
    assert statuses(club, club.admin) == ["active"]
    eventually(lambda: files_of(any_server, club) == 2, "their files to go")
    club.admin.delete(club.path)
    host.check_in(expect=401)
    eventually(lambda: files_of(any_server, club) == 0, "its files to go")


def test_what_is_refused_is_not_stored(server, new_ladder):
    ladder = new_ladder(versions_per_day=2)
    club, ala, host = ladder.club, ladder.club.add("Ala"), Host(ladder.club)
    assert "leads outside" in hand_in(club, ala, zipped({"../bot.py": ""}), 422)["detail"]
    assert "--data-binary" in ala.post(f"{club.path}/submissions", None, 415, files={"bot": "x"})["detail"]
    host.accept(ala, "1", ladder)
    waiting = hand_in(club, ala, "2")
    assert hand_in(club, ala, "3", 429)["code"] == "too_many_versions"
    host.report(waiting, False)
    hand_in(club, ala, "3")
    club.admin.patch(club.path, {"submissions_close_at": "2026-01-31T20:00:00+01:00"})
    assert (
        hand_in(club, ala, "1", 409)["detail"]
        == "The club's submissions closed at 2026-01-31T19:00:00.000Z. After that, you can't hand a bot in."
    )
    assert club.admin.patch(club.path, {"submissions_close_at": ""})["submissions_close_at"] is None
    club.set(ala, suspended=True)
    assert hand_in(club, ala, "1", 403)["code"] == "suspended"
    assert (statuses(club, ala), files_of(server, club)) == (["checking", "failed", "active"], 5)


def test_the_host_plays_only_for_those_who_submitted_and_only_in_its_club(server, new_ladder, monkeypatch):
    ladder = new_ladder()
    club, elsewhere = ladder.club, Club(server)
    ala, olek, host, other_host = server.register("Ala"), club.add("Olek"), Host(club), Host(elsewhere)
    club.join(ala), elsewhere.join(ala)
    submission = host.accept(ala, ladder=ladder)
    other_host.post(f"{ladder.path}/entrants", {"submission_id": submission}, 403)
    other_host.get(f"{club.path}/submissions/{submission}/file", 403)
    assert ladder.enter(ala, "mine", 409)["code"] == "bot_handed_in"
    own = [
        (player, player.hand(player.create(first_seat=0, club_id=club_id)))
        for player, club_id in ((ala, None), (ala, club.id), (ala, elsewhere.id), (olek, club.id))
    ]
    hand = host.next_turn(submission)
    assert hand["hosting"] == {"submission_id": submission, "turn_seconds": 10, "game_seconds": None}
    assert [turn["game_id"] for turn in host.turns(managed=True)["turns"]] == [hand["game_id"]]
    assert hand["game_id"] not in str(ala.turns())
    assert {one["status"] for one in host.turns(moves=[first_move(its) for _, its in own])["results"]} == {
        403
    }
    assert other_host.turns(moves=[first_move(hand)])["results"][0]["status"] == 403
    assert "host plays this seat" in ala.move(hand, expect=403)["detail"]

    def send_log(game_id, text):
        sent = {"logs": [{"game_id": game_id, "seat": hand["seat"], "text": text}]}
        return host.post(f"{club.path}/logs", sent, 200)["refused"]

    ladder.set(status="paused")
    assert send_log(hand["game_id"], "early") == [hand["game_id"]]
    assert send_log(finish(host, hand), "Moo\n") == []
    path = f"/v1/games/{hand['game_id']}/logs/{hand['seat']}"
    assert ala.get(path)["text"] == club.admin.get(path)["text"] == "Moo\n"
    for outsider in (olek, host, elsewhere.admin):
        outsider.get(path, 403)

    ladder.set(status="running")
    later = host.next_turn(submission)
    ladder.set(status="paused")
    monkeypatch.setattr(logs, "LOGS_KEPT", 1)
    sent = [{"game_id": finish(host, later), "seat": later["seat"], "text": "Later"}]
    logs.store(server.backend, authenticate(server.backend, host.token), club.id, sent)
    assert (ala.get(path)["text"], ala.get(f"/v1/games/{later['game_id']}/logs/me")["text"]) == ("", "Later")


def test_a_host_ends_with_its_token_its_maker_or_its_successor(server):
    club = Club(server)
    old, host = Host(club), Host(club)
    old.check_in(expect=401)
    host.check_in()
    assert club.admin.get(club.path)["host_online"]
    host.check_in(run_id="next", takes_over=True, max_games=0)
    assert (host.check_in(expect=409)["code"], club.admin.get(club.path)["host_online"]) == (
        "host_replaced",
        False,
    )
    Caller(server.url, host.token, act_as=club.admin.id).post("/v1/turns", {}, 403)
    club.set(club.add("Ola"), role="admin")
    club.set(club.admin, role="member")
    host.check_in(run_id="next", expect=401)


def test_a_new_submission_takes_over_at_its_next_game_and_deleting_it_withdraws_it(new_ladder):
    ladder = new_ladder()
    ala, host = ladder.club.add("Ala"), Host(ladder.club)
    first = host.accept(ala, "1", ladder)
    begun = host.next_turn(first)
    second = host.accept(ala, "2")
    assert host.check_in()["to_enter"] == {ladder.id: [second]}
    host.post(f"{ladder.path}/entrants", {"submission_id": first}, 409)
    host.post(f"{ladder.path}/entrants", {"submission_id": second})
    assert host.next_turn(second)["hosting"]["submission_id"] == first
    finish(host, begun)
    hand = host.next_turn(second)
    assert hand["hosting"]["submission_id"] == second

    ala.delete(f"{ladder.path}/entrants/me")
    assert host.check_in()["to_enter"] == {}
    assert ladder.enter(ala, ladder.versions(ala)[-1]["version"])["hosted"]
    ala.delete(f"{ladder.club.path}/submissions/{second}")
    assert (ala.game(hand["game_id"])["status"], list(ladder.standings())) == ("finished", ["greedy"])
    assert not ladder.enter(ala, "mine")["hosted"]


def test_a_tournament_waits_for_the_host_until_its_token_is_ended(server):
    club = Club(server)
    ala, olek, host = club.add("Ala"), club.add("Olek"), Host(club)
    host.accept(ala), host.accept(olek)
    event = club.event(table_size=2, rounds=1, games_per_table=1, turn_seconds=1, max_timeouts=100)
    event.add(all_members=True)
    assert [one["code"] for one in club.admin.post(f"{event.path}/start", None, 200)["warnings"]] == [
        "host_offline"
    ]
    [hand] = eventually(lambda: host.turns()["turns"])
    game_id, mover = hand["game_id"], {ala.id: ala, olek.id: olek}[hand["player_id"]]
    assert [one["type"] for one in ala.events(game_id, after=hand["version"], wait=20)] == ["turn"]
    cursor = mover.turns(finished_after="now")["finished_cursor"]
    club.admin.delete(f"{club.path}/host-token")
    assert [seat["hosted"] for seat in ala.game(game_id)["seats"]] == [False, False]
    mover.post(f"/v1/games/{game_id}/moves", {"move": {"type": "resign"}})
    assert [one["game_id"] for one in mover.turns(finished_after=cursor)["finished"]] == [game_id]
    check_record(ala.get(f"/v1/games/{game_id}/record"))


def test_a_ladder_aborts_the_games_of_a_host_that_has_gone(sqlite_site, monkeypatch):
    ladder = Ladder(sqlite_site, turn_seconds=0.1)
    ala, host, backend = ladder.club.add("Ala"), Host(ladder.club), sqlite_site.backend
    submission = host.accept(ala, ladder=ladder)
    eventually(
        lambda: (host.check_in([submission]), tables.step(backend, ladder.id), host.turns()["turns"])[-1]
    )
    game_id = host.turns()["turns"][0]["game_id"]
    monkeypatch.setattr(clocks, "_LADDER_WAITS_FOR_HOST_MS", 0)

    def settle(draft):
        clocks._settle(backend, draft.now, lambda: heartbeat.read(backend.db), draft)

    eventually(
        lambda: backend.games.change_many([game_id], settle) and ala.game(game_id)["status"] == "aborted"
    )
    assert "timed_out" not in str(ala.events(game_id))
