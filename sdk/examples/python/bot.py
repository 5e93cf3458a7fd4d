"""A bot to start from. Try: mookao arena bot.py greedy"""

from mookao_sdk import Hand, Move


def play(hand: Hand) -> Move:
    """Is called on each of the bot's turns, in MooKao and in Makao, and returns its move."""
    return max(hand["legal_moves"], key=lambda move: worth(hand, move))


def worth(hand: Hand, move: Move) -> float:
    """Change this first: it never looks at hand["cards"] or hand["table"]."""
    if move["type"] == "catch":
        return 100  # Catching uses up no turn, so the bot is asked again.
    return len(move.get("cards", []))
