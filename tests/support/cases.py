"""What a step of tests/rules/cases.json promises."""


def plain(cards):
    return sorted(card.partition(":")[0] for card in cards)


def check_step(step, hands):
    """`hands` holds every seat's Hand after the step."""
    table = hands[0]["table"]
    assert {field: table[field] for field in step.get("table", {})} == step.get("table", {})
    for seat, cards in step.get("holds", {}).items():
        assert plain(hands[int(seat)]["cards"]) == sorted(cards)
    if "playable" in step:
        moves = hands[table["to_move"]]["legal_moves"]
        singles = {move["cards"][0] for move in moves if len(move.get("cards", ())) == 1}
        assert sorted(set(plain(singles))) == sorted(step["playable"])
    if "result" in step:
        assert {field: hands[0]["result"][field] for field in step["result"]} == step["result"]
