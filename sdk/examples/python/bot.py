"""A bot to start from. Try: mookao arena bot.py greedy"""


def play(hand: dict) -> dict:
    """Is called on each of the bot's turns, in MooKao and in Makao, and returns its move."""
    return max(hand["legal_moves"], key=lambda move: worth(hand, move))


def worth(hand: dict, move: dict) -> float:
    """Change this first: it never looks at hand["cards"] or hand["table"]."""
    if move["type"] == "catch":
        return 100  # Catching uses up no turn, so the bot is asked again.
    return len(move.get("cards", []))
