"""The name that was entered stands, and no two are alike."""

from mookao.service.tournaments.changes import change
from tests.support.tournaments import Event


def names(event):
    return [entrant["name"] for entrant in event.items("entrants")]


def test_only_the_organiser_or_the_operator_changes_a_name_in_the_standings(any_server):
    event, guest = (
        Event(any_server, table_size=3, games_per_table=1, entry="open"),
        any_server.register("Gość"),
    )
    ala, olek = event.invite("Ala", "Olek")
    guest_id = guest.post(f"{event.path}/entrants", {})["id"]
    event.organiser.patch(f"{event.path}/entrants/{guest_id}", {"name": "Gosia"})
    event.do("start")
    event.play([ala, olek, guest])
    digest = event.now()["digest"]
    ala.patch("/v1/players/me", {"name": "Olek"})
    ala.patch(f"{event.path}/entrants/me", {"name": "Mistrzyni"}, 403)
    assert names(event) == ["Ala", "Olek", "Gosia"]
    assert (
        event.organiser.patch(f"{event.path}/entrants/{guest_id}", {"name": "ala"}, 409)["code"]
        == "name_taken"
    )
    event.organiser.patch(f"/v1/players/{olek.id}", {"name": "Aleksander"})
    any_server.operator.patch(f"/v1/players/{guest.id}", {"name": "Olek"})
    archive = event.check()
    assert [one["name"] for one in archive["entrants"]] == names(event) == ["Ala", "Aleksander", "Olek"]
    assert ([len(one["interventions"]) for one in archive["entrants"]], archive["digest"]) == (
        [0, 0, 1],
        digest,
    )


def test_two_entrants_of_one_name_are_told_apart(server):
    event, long = Event(server, bots=1, entry="open"), "Ż" * 64
    for name in ("Ala", "ALA", "Ala (5)", "Ala", "random", long, long):
        server.register(name).post(f"{event.path}/entrants", {})
    assert names(event) == [
        "random",
        "Ala",
        "ALA (3)",
        "Ala (5)",
        "Ala (5.2)",
        "random (6)",
        long,
        long[:60] + " (8)",
    ]


def test_a_name_that_an_earlier_release_entered_stands_too(server):
    event = Event(server)
    [ala] = event.invite("Ala")
    change(
        server.backend,
        event.id,
        lambda draft: setattr(draft.entrants([ala.entrant_id])[ala.entrant_id], "name", None),
    )
    ala.patch("/v1/players/me", {"name": "Mistrzyni"})
    assert names(event) == ["Ala"]
