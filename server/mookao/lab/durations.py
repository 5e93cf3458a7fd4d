"""A rough length of time, for a forecast."""


def in_words(seconds: float) -> str:
    for unit, length in (("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 1.5 * length:
            return f"about {round(seconds / length):,} {unit}"
    return "about a minute" if seconds >= 45 else "under a minute"
