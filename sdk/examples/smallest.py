"""The smallest bot. Try: mookao-bot smallest.py --register Gosia --against greedy --games 10"""

from mookao_sdk import Hand, Move


def play(hand: Hand) -> Move:
    return hand["legal_moves"][0]
