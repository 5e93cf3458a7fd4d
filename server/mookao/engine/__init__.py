"""The public interface to the rules, for bots that search. docs/engine.md describes it.

Hands, moves and cards are the plain JSON of the HTTP API. Like that API, it only ever grows.
"""

from mookao.engine._game import Game, house_move
from mookao.rules.errors import IllegalMove, InvalidInput, NoWorldFits

__all__ = ["Game", "IllegalMove", "InvalidInput", "NoWorldFits", "house_move"]
