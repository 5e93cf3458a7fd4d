"""How to play each game, in each language: `writing` fills in the templates beside it."""
