"""Run by the peers' own Python: random games, deals included. Prints steps for each second of CPU."""

import random
import sys
import time


def rlcard_uno(rng):
    import rlcard

    env = rlcard.make("uno", config={"seed": 1})

    def play():
        steps, (state, _) = 0, env.reset()
        while not env.is_over():
            state, _ = env.step(rng.choice(list(state["legal_actions"])))
            steps += 1
        return steps

    return play


def crazy_eights(rng):
    import pyspiel

    game = pyspiel.load_game("crazy_eights", {"players": 4, "use_special_cards": True, "reshuffle": True})

    def play():
        steps, state = 0, game.new_initial_state()
        while not state.is_terminal():
            steps += not state.is_chance_node()  # dealing or drawing a card is no step of ours either
            state.apply_action(rng.choice(state.legal_actions()))
        return steps

    return play


def steps_a_second(play, seconds):
    steps, began = 0, time.process_time()
    while (spent := time.process_time() - began) < seconds:
        steps += play()
    return steps / spent


if __name__ == "__main__":
    peer = {"rlcard": rlcard_uno, "open_spiel": crazy_eights}[sys.argv[1]]
    print(steps_a_second(peer(random.Random(1)), float(sys.argv[2])))
