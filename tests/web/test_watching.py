import json

import pytest
from playwright.sync_api import expect

from tests.support.browser import MARKUP
from tests.support.processes import second_stage


def test_a_spectator_follows_the_game_and_sees_no_hand(server, visit):
    player = server.register(MARKUP)
    game_id = player.create("makao", ["me", "me"], setup={"hands": [["2H", "9D"], ["5C", "6C"]], "top": "7H"})
    spectator = visit(f"/?game={game_id}")
    expect(spectator(".turn-bar")).to_contain_text(f"{MARKUP}’s turn")
    player.move(player.hand(game_id), {"type": "play", "cards": ["2H"]})
    expect(spectator(".pending")).to_contain_text("Draw 2")
    expect(spectator.page.get_by_role("log")).to_contain_text(f"{MARKUP} plays")
    assert set(spectator.cards("body")) == {"7H", "2H"}
    expect(spectator("[data-move], img")).to_have_count(0)


@pytest.mark.parametrize(
    ("ruleset", "rules", "seed", "rare_event"),
    [
        ("mookao", {}, "2", "swapped"),
        second_stage("makao", {"max_moves": 40, "hand_size": 10}, "1", "reshuffled"),
    ],
)
def test_a_replay_shows_every_hand_as_it_was_after_each_move(server, visit, ruleset, rules, seed, rare_event):
    player = server.register()
    game_id = player.create(ruleset, ["me"] * 4, seed=seed, rules=rules)
    positions = []
    while True:
        hands = [player.hand(game_id, seat) for seat in range(4)]
        table = hands[0]["table"]
        positions.append([[sorted(hand["cards"]) for hand in hands], table["top"], table["draw_pile_size"]])
        if table["to_move"] is None:
            break
        player.move(hands[table["to_move"]])
    record = player.get(f"/v1/games/{game_id}/record")
    assert rare_event in {event["type"] for event in record["events"]}

    viewer = visit(f"/?game={game_id}")
    viewer.page.get_by_role("link", name="Replay").click()
    viewer(".open-hand").first.wait_for()
    shown = viewer.page.evaluate(
        """count => Array.from({length: count}, () => {
            const cards = place => [...place.querySelectorAll("[data-card]")].map(one => one.dataset.card);
            const position = [
                [...document.querySelectorAll(".open-hand")].map(hand => cards(hand).sort()),
                cards(document.querySelector(".discards")).at(-1),
                Number(document.querySelector(".pile-size").textContent),
            ];
            document.body.dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowRight", bubbles: true}));
            return position;
        })""",
        len(positions),
    )
    assert shown == positions

    viewer.button("To the deal").click()
    viewer.button("Next move").dblclick()
    viewer.page.reload()
    expect(viewer(".replay-controls")).to_contain_text(f"Move 2 of {len(positions) - 1}")
    viewer.button("Play").click()
    expect(viewer(".replay-controls")).not_to_contain_text("Move 2 of")
    with viewer.page.expect_download() as saved:
        viewer.button("Save the record").click()
    assert json.loads(saved.value.path().read_text(encoding="utf-8")) == record
