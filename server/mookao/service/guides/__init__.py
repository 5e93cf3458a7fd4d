"""These templates explain each game in each language, and `writing` fills them in."""
