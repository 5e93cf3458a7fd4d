"""A ladder is a club's standing competition, in which bots are seated whenever they are online."""
