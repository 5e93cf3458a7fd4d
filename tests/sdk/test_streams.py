import json

import pytest

import mookao_sdk as sdk
from mookao_sdk import Client, retries
from mookao_sdk.routes.events import read_events
from tests.support.sdk import first, position


def messages(whole):
    return [message + b"\n\n" for message in whole.split(b"\n\n")[:-1]]


@pytest.mark.parametrize("into_the_next", [0, 3, 20, -1], ids=["between", "in id", "in data", "at its end"])
def test_a_stream_cut_at_every_event_has_no_gap_and_no_repeat(client, far, line, monkeypatch, into_the_next):
    monkeypatch.setattr(retries, "_FIRST_PAUSE", 0.001)
    game_id = client.play(position(client), first)["id"]
    events = list(client.list_events(game_id))

    def one_event(whole):
        comment, event, following, *_ = [*messages(whole), b""]
        return comment + event + following[:into_the_next]

    line.cut("/stream", one_event, times=len(events))
    assert list(far.stream_events(game_id)) == events
    assert len(line.matching("/stream")) == len(events) > 10


def test_a_stream_gives_each_event_as_it_happens_even_through_a_proxy(client, far):
    game_id = position(client)
    stream = far.stream_events(game_id, after=client.get_game(game_id)["version"])
    hand = client.get_hand(game_id)
    client.make_move(game_id, first(hand), hand["turn_token"])
    assert next(stream)["cards"] == ["6H"]
    client.abort_game(game_id)
    assert list(stream)[-1]["type"] == "aborted"


def test_a_stream_from_beyond_the_end_is_empty(client):
    game = client.play(position(client), first)
    assert list(client.stream_events(game["id"], after=game["version"])) == []


def test_a_spectator_sees_no_cards_and_a_managed_player_its_own(client):
    ala = client.act_as(client.create_player("Ala", managed=True)["id"])
    game_id = ala.play(position(ala), first)["id"]

    def seats_shown(viewer):
        return {e["seat"] for e in viewer.stream_events(game_id) if e["type"] == "drew" and "cards" in e}

    assert (seats_shown(Client(client.url)), seats_shown(ala)) == (set(), {0})


def test_a_stream_of_no_game_is_an_error_not_a_wait(client):
    with pytest.raises(sdk.NotFound):
        next(client.stream_events("nothing"))


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_events_are_read_however_the_bytes_are_split(line_end):
    events = [{"seq": 1, "name": "Żaneta\u2028\x85"}, {"seq": 2}]
    text = "".join(f": hello\n\nid: 1\ndata: {json.dumps(event, ensure_ascii=False)}\n\n" for event in events)
    data = text.replace("\n", line_end).encode()
    assert list(read_events(data[at : at + 1] for at in range(len(data)))) == events
