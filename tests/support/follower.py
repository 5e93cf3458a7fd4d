"""A client that knows no rules and reads only events."""


class Follower:
    def __init__(self, seats, seat=None):
        self.seats, self.seat = seats, seat
        self.table, self.cards, self.seq = None, [], 0
        self.number = None

    def read(self, event):
        assert event["seq"] == self.seq + 1
        self.seq = event["seq"]
        if event.get("number") != self.number and event["type"] != "timed_out":
            self.number = event.get("number")
            self.begin_move(event)
        getattr(self, event["type"], lambda event: None)(event)

    def begin_move(self, event):
        table = self.table
        is_dry = table and not (table["draw_pile_size"] or table["discards"])
        if event["type"] in ("played", "resigned"):
            table.pop("idle_moves", None)
        elif (
            event["type"] in ("drew", "passed") and is_dry and (table["pending"] or {}).get("type") != "wait"
        ):
            idle = table.setdefault("idle_moves", [0] * self.seats)
            idle[event["seat"]] = min(2, idle[event["seat"]] + 1)

    def started(self, event):
        self.table = {name: event[name] for name in ("top", "discards", "draw_pile_size")}
        self.table |= {"hand_sizes": [0] * self.seats, "active": [True] * self.seats, "clock_stopped": False}

    def clock_stopped(self, event):
        self.table["clock_stopped"] = True

    def clock_resumed(self, event):
        self.table["clock_stopped"] = False

    def turn(self, event):
        fields = ("deadline", "pending", "waits", "catchable", "has_drawn")
        self.table |= {name: event[name] for name in fields} | {"to_move": event["seat"]}

    def played(self, event):
        *self.table["discards"], self.table["top"] = [
            *self.table["discards"],
            self.table["top"],
            *event["cards"],
        ]
        self.table["hand_sizes"][event["seat"]] -= len(event["cards"])
        if event["seat"] == self.seat:
            for card in event["cards"]:
                self.cards.remove("JOKER" if card.startswith("JOKER") else card)

    def drew(self, event):
        self.table["draw_pile_size"] -= event["count"]
        self.table["hand_sizes"][event["seat"]] += event["count"]
        assert ("cards" in event) == (event["seat"] == self.seat)
        self.cards += event.get("cards", [])

    def swapped(self, event):
        self.table["hand_sizes"][event["seat"]] = event["count"]
        assert ("cards" in event) == (event["seat"] == self.seat)
        self.cards = list(event.get("cards", self.cards))

    def called(self, event):
        if self.table["catchable"] == event["seat"]:
            self.table["catchable"] = None

    caught = called

    def reshuffled(self, event):
        self.table |= {"discards": [], "draw_pile_size": event["count"]}

    def went_out(self, event):
        self.table["active"][event["seat"]] = False
        self.table.setdefault("went_out", []).append(event["seat"])

    def resigned(self, event):
        seat = event["seat"]
        self.called(event)
        self.table["active"][seat] = False
        self.table["draw_pile_size"] += self.table["hand_sizes"][seat]
        self.table["hand_sizes"][seat] = 0
        if seat == self.seat:
            self.cards = []

    def finished(self, event):
        for name in ("top", "discards", "draw_pile_size", "hand_sizes", "active"):
            assert self.table[name] == event["table"][name]
        self.table = event["table"]
