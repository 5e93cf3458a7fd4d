"""Makes a program of a Python bot.

It speaks as any program does, and says more, so that a fault can be explained. Its first input is its
settings, and every input gets one answer: `{"events", "hears_end", "files"}` once it has loaded, `{"move"}`,
`{}` for a game's end, `{"failed", "trace"}` or `{"refused"}`. Any other output is faulthandler's stack.
"""

import faulthandler
import json
import os
import re
import signal
import sys
import traceback
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, BinaryIO

# Relative, since a bot's process loads this folder under another name.
from .calling import SeatedBot, check_bot
from .errors import NoSuchBot
from .file_lock import locked
from .loading import load_bot
from .seeding import Seeder

try:
    from msgspec.json import decode
except ImportError:  # it only saves time
    from json import loads as decode  # type: ignore[no-redef]

_MAX_MOVE_LENGTH = 10_000
_OURS = os.path.dirname(__file__)
# How Python refuses a source file that was saved in a code page, or as UTF-16.
_NOT_UTF8 = re.compile(r"unicode error\) 'utf-8'|Non-UTF-8 code|source code .*null bytes")


def own_frames(frames: Sequence[traceback.FrameSummary]) -> traceback.StackSummary:
    """A stack from the first frame that is the bot's own."""
    ours = [index for index, frame in enumerate(frames) if frame.filename.startswith(_OURS)]
    own = frames[max(ours, default=-1) + 1 :]
    return traceback.StackSummary.from_list([f for f in own if "importlib" not in f.filename])


def failure(error: BaseException, doing: str = "") -> dict[str, str]:
    report = traceback.TracebackException.from_exception(error)
    report.stack = own_frames(report.stack)
    trace = "".join(report.format())
    if len(trace) > 10_000:
        trace = f"{trace[:5000]}\n...\n{trace[-5000:]}"
    advice = " Save its files as UTF-8." if _NOT_UTF8.search(trace) else ""
    return {"failed": f"raised {type(error).__name__:.100}{doing}.{advice}", "trace": trace}


def _plain(value: Any) -> Any:
    """numpy's numbers, booleans and arrays, as Python's."""
    return value.tolist()


_encode = json.JSONEncoder(allow_nan=False, ensure_ascii=False, default=_plain, separators=(",", ":")).encode


class _Bot:
    def __init__(self, kind: str, source: str, name: str) -> None:
        with locked(source if kind == "file" else None, is_shared=True):
            self._code, file, files = load_bot(kind, source, name)
        is_class = isinstance(self._code, type)
        self.about = {"events": check_bot(self._code), "hears_end": is_class, "files": files}
        # A bot that hears the end may save what it has learnt then, and load it in __init__.
        self._file = file if is_class and hasattr(self._code, "finished") else None
        self._function = None if is_class else SeatedBot(self._code)
        self._seats: dict[tuple[str, int], SeatedBot] = {}

    def answer(self, hand: dict[str, Any]) -> str:
        seat = hand["game_id"], hand["seat"]
        bot = self._function or self._seats.get(seat) or self._sit_down(seat)
        if hand["status"] != "playing":
            del self._seats[seat]
            with locked(self._file, is_shared=False):
                bot.finished(hand)
            return "{}"
        move = bot.play(hand)
        try:
            if len(text := _encode({"move": move})) < _MAX_MOVE_LENGTH:
                return text
        except (AttributeError, TypeError, ValueError, RecursionError):
            pass
        return _encode({"failed": f"returned {move!r:.300}, which is not a move: it must be plain JSON."})

    def _sit_down(self, seat: tuple[str, int]) -> SeatedBot:
        with locked(self._file, is_shared=True):
            (bot := SeatedBot(self._code)).begin()
        self._seats[seat] = bot
        return bot


def _take_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Afterwards the bot's prints go to its log, and its `input()` takes no Hand."""
    hands, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", line_buffering=True, errors="backslashreplace")  # type: ignore[union-attr]
    if sys.platform == "win32":
        sys.stdout = sys.stderr  # which alone knows how to write to a console
    return hands, answers


def _take_stream(number: int, handle: int) -> None:
    if sys.platform == "win32":
        import msvcrt

        handle = msvcrt.open_osfhandle(handle, 0)
    os.dup2(handle, number)


def _show_stack_when_stopped(answers: BinaryIO) -> None:
    # These write from C, so they work even when a bot never lets Python run again.
    faulthandler.enable(answers, all_threads=False)
    if sys.platform == "win32":
        signal.signal(signal.SIGBREAK, lambda *_: faulthandler.dump_traceback(answers, all_threads=False))
    else:
        faulthandler.register(signal.SIGTERM, answers, all_threads=False, chain=True)


def _serve(kind: str, source: str, name: str) -> None:
    del sys.argv[1:]
    (hands, answers), pid = _take_pipes(), os.getpid()
    _show_stack_when_stopped(answers)

    def say(text: str) -> None:
        if os.getpid() != pid:  # a copy that the bot has forked
            os._exit(0)
        try:
            answers.write(f"{text}\n".encode(errors="replace"))
            answers.flush()
        except OSError:  # the command has gone
            os._exit(0)

    settings = decode(hands.readline() or sys.exit())
    for number, handle in settings["streams"]:
        _take_stream(number, handle)
    seeder = Seeder(settings["seed"])
    try:
        bot = _Bot(kind, source, name)
    except NoSuchBot as refusal:
        return say(_encode({"refused": str(refusal)}))
    except BaseException as error:  # sys.exit() too
        return say(_encode(failure(error, " while it was being loaded")))
    say(_encode(bot.about))
    for line in hands:
        hand = decode(line)
        if (number := hand.pop("seed", None)) is not None:
            seeder.seed(number)
        try:
            answer = bot.answer(hand)
        except BaseException as error:
            answer = _encode(failure(error))
        say(answer)


def main() -> None:
    with suppress(KeyboardInterrupt):  # the command passes Ctrl-C on, and the bot may have just answered
        _serve(*sys.argv[1:])
