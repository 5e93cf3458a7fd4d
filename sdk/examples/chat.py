"""MooKao in a chat room, with asyncio: one token, and a club whose members are the room's users.

The terminal stands in for the chat. Run `python chat.py` with MOOKAO_URL set, and type lines such as:

    ala: !rated
    olek: !rated
    ala: !play 1
    olek: !top

For discord.py or aiogram, await `Room.hear` with each message, run `Room.announce` as a task, and replace
`say` and `whisper`. With MOOKAO_TOKEN set, the room keeps its members and its leaderboard over a restart.
"""

import asyncio
import os
import secrets
import sys
import threading
from collections import defaultdict

from mookao_sdk import ApiError, AsyncClient, Hand, MookaoError, Move, NotFound, StaleTurn

HELP = (
    "!new opens a table, !join sits down, !bot seats a house bot, !challenge NAME, "
    "!rated finds a rated game, !hand, !play N, !again for a rematch, !top for the leaderboard"
)


async def say(text: str) -> None:
    print("".join(letter for letter in text if letter.isprintable()), flush=True)


async def whisper(user: str, text: str) -> None:
    """Cards go to their holder alone."""
    await say(f"[to {user}] {text}")


def describe(move: Move) -> str:
    declared = [name if value is True else f"{name} {value}" for name, value in move.items()]
    extras = [words for words in declared if not words.startswith(("type", "cards"))]
    return " ".join([move["type"], *move.get("cards", []), *extras])


class Room:
    def __init__(self, owner: AsyncClient, club_id: str) -> None:
        self.owner, self.club_id = owner, club_id
        self.shown: dict[str, Hand] = {}  # the Hand that each user's "!play 2" refers to
        self.game_id = ""  # the open table
        self.join_code = secrets.token_urlsafe()  # the game's id can then be given to spectators
        self.locks: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def player_id_of(self, user: str) -> str | None:
        """The club keeps the chat's id for each member, so the room needs no database."""
        async for member in self.owner.list_members(self.club_id, external_id=user):
            return member["player_id"]
        return None

    async def user_of(self, hand: Hand) -> str | None:
        try:
            return (await self.owner.get_member(self.club_id, hand["player_id"] or "-")).get("external_id")
        except NotFound:  # another of the owner's players
            return None

    async def client_for(self, user: str) -> AsyncClient:
        if player_id := await self.player_id_of(user):
            return self.owner.act_as(player_id)
        member = await self.owner.add_member(self.club_id, name=user, external_id=user, managed=True)
        return self.owner.act_as(member["player_id"])

    async def hear(self, user: str, text: str, message_id: str) -> None:
        if not text.lstrip().startswith("!"):
            return
        async with self.locks[user]:  # one user's messages in order, and different users' side by side
            try:
                await self.obey(user, await self.client_for(user), text.split(), message_id)
            except StaleTurn as error:
                await whisper(user, "That turn is over.")
                await self.show(user, error.hand)
            except MookaoError as error:
                await whisper(user, error.detail if isinstance(error, ApiError) else "The server is away.")

    async def obey(self, user: str, player: AsyncClient, words: list[str], message_id: str) -> None:
        match words:
            case ["!new"]:
                self.game_id = await self.open_table(player, "open", message_id)
                await say(f"{user} opened a table. Watch game {self.game_id}, or !join.")
            case ["!challenge", *name] if name and (rival_id := await self.player_id_of(" ".join(name))):
                await self.open_table(player, f"player:{rival_id}", message_id)
                await say(f"{user} challenges {' '.join(name)}, who can !join.")
            case ["!join"]:
                challenge = await anext(player.list_games(challenges=True), None)
                if game_id := challenge["id"] if challenge else self.game_id:
                    await player.join_game(game_id, join_code=self.join_code)
                await say(f"{user} sat down." if game_id else "There is no table. Try !new.")
            case ["!bot"] if self.game_id:
                await player.join_game(self.game_id, bot="greedy", idempotency_key=message_id)
            case ["!rated"]:  # only a game that the club's matchmaking made counts for its leaderboard
                hand = await player.find_game("mookao", club_id=self.club_id, idempotency_key=message_id)
                if hand["status"] == "waiting":
                    await say(f"{user} wants a rated game. Say !rated to play.")
            case ["!hand"] if user in self.shown:
                await self.show(user, await player.get_hand(self.shown[user]["game_id"]))
            case ["!play", number] if user in self.shown:
                await self.play(user, player, number)
            case ["!again"] if user in self.shown:
                await player.rematch(self.shown[user]["game_id"])
                await say(f"{user} wants a rematch, which isn't rated.")
            case ["!top"]:
                leaders = [leader async for leader in player.get_leaderboard("mookao", club_id=self.club_id)]
                lines = [f"{one['rank']}. {one['name']} {one['rating']:.1f}" for one in leaders[:10]]
                await say(f"Leaderboard: {', '.join(lines) or 'nobody has finished a !rated game'}")
            case _:
                await whisper(user, HELP)

    async def open_table(self, player: AsyncClient, rival: str, message_id: str) -> str:
        # Chats deliver some messages twice. With the message's id as the key, that makes one game.
        game = await player.create_game(
            "mookao",
            ["me", rival],
            club_id=self.club_id,
            join_code=self.join_code,
            idempotency_key=message_id,
        )
        return game["id"]

    async def play(self, user: str, player: AsyncClient, number: str) -> None:
        hand = self.shown[user]
        move = {str(n): move for n, move in enumerate(hand["legal_moves"], 1)}.get(number)
        if move is None:
            return await whisper(user, "There is no such move. See !hand.")
        made = await player.make_move(hand["game_id"], move, hand["turn_token"])
        if not made["replayed"]:
            await say(f"{user}: {describe(move)}")
        if move["type"] in ("call", "catch"):  # the turn is the same, so it won't be announced again
            await self.show(user, made["hand"])

    async def show(self, user: str, hand: Hand) -> None:
        self.shown[user] = hand
        top = hand["table"]["top"] if hand["table"] else "none yet"
        choices = "; ".join(f"{n}) {describe(move)}" for n, move in enumerate(hand["legal_moves"], 1))
        await whisper(user, f"Top: {top}. You hold: {' '.join(hand['cards'])}. Moves: {choices or 'none'}")

    async def announce(self) -> None:
        """One request waits for the turns and results of every user."""
        told: dict[str, str] = {}  # by game, the token of the turn that has been announced
        cursor: str | None = "now"
        while True:
            try:
                news = await self.owner.take_turns(
                    managed=True, thinking=list(told.values()), finished_after=cursor, wait=20
                )
                for hand in news["turns"]:
                    if user := await self.user_of(hand):
                        await self.show(user, hand)
                    told[hand["game_id"]] = hand["turn_token"] or ""
                await self.announce_results(news["finished"])
                for hand in news["finished"]:
                    told.pop(hand["game_id"], None)
                cursor = news["finished_cursor"]
            except MookaoError as error:
                print(error, file=sys.stderr)
                await asyncio.sleep(2)

    async def announce_results(self, hands: list[Hand]) -> None:
        places = defaultdict(list)
        for hand in hands:
            if hand["result"] and (user := await self.user_of(hand)):
                self.shown[user] = hand
                places[hand["game_id"]].append(f"{user} takes place {hand['result']['places'][hand['seat']]}")
        for lines in places.values():
            await say(f"Game over: {', '.join(lines)}. !again?")


def typed_lines() -> asyncio.Queue[str]:
    """Ends with an empty one. Its thread is a daemon, so that Ctrl-C needn't wait for Enter."""
    loop, lines = asyncio.get_running_loop(), asyncio.Queue[str]()

    def read() -> None:
        with open(0, encoding=sys.stdin.encoding, closefd=False) as keyboard:
            for line in keyboard:
                loop.call_soon_threadsafe(lines.put_nowait, line)
        loop.call_soon_threadsafe(lines.put_nowait, "")

    threading.Thread(target=read, daemon=True).start()
    return lines


async def main() -> None:
    owner = AsyncClient() if os.environ.get("MOOKAO_TOKEN") else await AsyncClient.register(None, "Chat room")
    clubs = [club async for club in owner.list_clubs() if club["name"] == "Chat room"]
    room = Room(owner, (clubs[0] if clubs else await owner.create_club("Chat room"))["id"])
    announcing, lines = asyncio.create_task(room.announce()), typed_lines()
    await say(HELP)
    while line := await lines.get():
        user, _, text = line.partition(":")
        await room.hear(user.strip(), text, message_id=secrets.token_hex())
    announcing.cancel()


if __name__ == "__main__":
    try:
        asyncio.run(main())
    except (MookaoError, KeyboardInterrupt) as error:
        sys.exit(str(error) or None)
