"""MooKao in a chat room: one token, and a managed player for each of the room's users.

The terminal stands in for the chat. Run `python chat.py` with MOOKAO_URL set, and type lines such as:

    ala: !new
    olek: !join
    ala: !play 1

For a real chat, call `Room.hear` with each message, and replace `say` and `whisper`.
"""

import os
import secrets
import sys
import threading
import time
from collections import defaultdict

from mookao_sdk import ApiError, Client, Hand, MookaoError, Move, StaleTurn

HELP = "!new opens a table, !join sits down, !bot seats a house bot, !hand, !play N, !again for a rematch"


def say(text: str) -> None:
    sys.stdout.write("".join(letter for letter in text if letter.isprintable()) + "\n")
    sys.stdout.flush()


def whisper(user: str, text: str) -> None:
    """Cards go to their holder alone."""
    say(f"[to {user}] {text}")


def describe(move: Move) -> str:
    declared = [name if value is True else f"{name} {value}" for name, value in move.items()]
    extras = [words for words in declared if not words.startswith(("type", "cards"))]
    return " ".join([move["type"], *move.get("cards", []), *extras])


class Room:
    def __init__(self, owner: Client) -> None:
        self.owner = owner
        # A real integration keeps these in its database.
        self.player_ids: dict[str, str] = {}
        self.users: dict[str | None, str] = {}
        self.shown: dict[str, Hand] = {}  # the Hand that each user's "!play 2" refers to
        self.game_id = ""
        self.join_code = secrets.token_urlsafe()  # the game's id can then be given to spectators

    def client_for(self, user: str) -> Client:
        if user not in self.player_ids:
            player_id = self.owner.create_player(user, managed=True)["id"]
            self.player_ids[user], self.users[player_id] = player_id, user
        return self.owner.act_as(self.player_ids[user])

    def hear(self, user: str, text: str, message_id: str) -> None:
        try:
            self.obey(user, text.split(), message_id)
        except StaleTurn as error:
            whisper(user, "That turn is over.")
            self.show(user, error.hand)
        except ApiError as error:
            whisper(user, error.detail)

    def obey(self, user: str, words: list[str], message_id: str) -> None:
        match words:
            case ["!new"]:
                # Chats deliver some messages twice. With the message's id as the key, that makes one game.
                game = self.client_for(user).create_game(
                    "mookao", ["me", "open"], join_code=self.join_code, idempotency_key=message_id
                )
                self.game_id = game["id"]
                say(f"{user} opened a table. Watch game {game['id']}, or !join.")
            case ["!join"] if self.game_id:
                self.client_for(user).join_game(self.game_id, join_code=self.join_code)
                say(f"{user} sat down.")
            case ["!bot"] if self.game_id:
                self.client_for(user).join_game(self.game_id, bot="greedy", idempotency_key=message_id)
            case ["!hand"] if user in self.shown:
                self.show(user, self.client_for(user).get_hand(self.shown[user]["game_id"]))
            case ["!play", number] if user in self.shown:
                self.play(user, number)
            case ["!again"] if user in self.shown:
                self.client_for(user).rematch(self.shown[user]["game_id"])
                say(f"{user} wants a rematch.")
            case [command, *_] if command.startswith("!"):
                whisper(user, HELP)

    def play(self, user: str, number: str) -> None:
        hand = self.shown[user]
        move = {str(n): move for n, move in enumerate(hand["legal_moves"], 1)}.get(number)
        if move is None:
            whisper(user, "There is no such move. See !hand.")
            return
        made = self.client_for(user).make_move(hand["game_id"], move, hand["turn_token"])
        if not made["replayed"]:
            say(f"{user}: {describe(move)}")
        if move["type"] in ("call", "catch"):  # the turn is the same, so it won't be announced again
            self.show(user, made["hand"])

    def show(self, user: str, hand: Hand) -> None:
        self.shown[user] = hand
        top = hand["table"]["top"] if hand["table"] else "none yet"
        choices = "; ".join(f"{n}) {describe(move)}" for n, move in enumerate(hand["legal_moves"], 1))
        whisper(user, f"Top: {top}. You hold: {' '.join(hand['cards'])}. Moves: {choices or 'none'}")

    def announce(self, cursor: str | None) -> None:
        """One request waits for the turns and results of every user."""
        told: dict[str, str] = {}  # by game, the token of the turn that has been announced
        while True:
            try:
                news = self.owner.take_turns(
                    managed=True, thinking=list(told.values()), finished_after=cursor, wait=20
                )
            except MookaoError as error:
                print(error, file=sys.stderr)
                time.sleep(2)
                continue
            cursor = news["finished_cursor"]
            for hand in news["turns"]:
                told[hand["game_id"]] = hand["turn_token"] or ""
                if user := self.users.get(hand["player_id"]):
                    self.show(user, hand)
            places = defaultdict(list)
            for hand in news["finished"]:
                told.pop(hand["game_id"], None)
                if (user := self.users.get(hand["player_id"])) and hand["result"]:
                    self.shown[user] = hand
                    places[hand["game_id"]].append(
                        f"{user} takes place {hand['result']['places'][hand['seat']]}"
                    )
            for lines in places.values():
                say(f"Game over: {', '.join(lines)}. !again?")


def main() -> None:
    owner = Client() if os.environ.get("MOOKAO_TOKEN") else Client.register(None, "Chat room")
    room = Room(owner)
    cursor = owner.take_turns(managed=True, finished_after="now")["finished_cursor"]
    threading.Thread(target=room.announce, args=[cursor], daemon=True).start()
    say(HELP)
    for line in sys.stdin:
        user, _, text = line.partition(":")
        room.hear(user.strip(), text, message_id=secrets.token_hex())


if __name__ == "__main__":
    main()
