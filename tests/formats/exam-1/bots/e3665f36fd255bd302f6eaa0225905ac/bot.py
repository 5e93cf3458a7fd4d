import random


def play(hand):
    return random.SystemRandom().choice(hand["legal_moves"])
