"""Makes a program of a Python bot: `python -m …shim file|module SOURCE NAME`.

It speaks as any program does, and says more, so that a fault can be explained. Its first input is its
settings, and every input gets one answer: `{"events", "hears_end"}` once it has loaded, `{"move"}`, `{}` for
a game's end, `{"failed", "trace"}` or `{"refused"}`. Any other output is a stack, written by faulthandler.
"""

import faulthandler
import inspect
import json
import os
import signal
import sys
import traceback
from collections.abc import Sequence
from typing import Any, BinaryIO

# Relative, since another Python loads this folder under another name.
from .calling import call
from .file_lock import locked
from .loading import NoBot, load_bot
from .seeding import Seeder

try:
    from msgspec.json import decode
except ImportError:  # it only saves time
    from json import loads as decode  # type: ignore[no-redef]

_MAX_MOVE_LENGTH = 10_000
_OURS = os.path.dirname(__file__)


def own_frames(frames: Sequence[traceback.FrameSummary]) -> traceback.StackSummary:
    """A stack from the first frame that is the bot's own."""
    ours = [index for index, frame in enumerate(frames) if frame.filename.startswith(_OURS)]
    own = frames[max(ours, default=-1) + 1 :]
    return traceback.StackSummary.from_list([f for f in own if "importlib" not in f.filename])


def _failure(error: BaseException, doing: str = "") -> dict[str, str]:
    report = traceback.TracebackException.from_exception(error)
    report.stack = own_frames(report.stack)
    trace = "".join(report.format())
    if len(trace) > 10_000:
        trace = f"{trace[:5000]}\n...\n{trace[-5000:]}"
    return {"failed": f"raised {type(error).__name__:.100}{doing}.", "trace": trace}


def _plain(value: Any) -> Any:
    """numpy's numbers, booleans and arrays, as Python's."""
    return value.tolist()


_encode = json.JSONEncoder(allow_nan=False, ensure_ascii=False, default=_plain, separators=(",", ":")).encode


class _Bot:
    def __init__(self, source: str, is_file: bool, name: str) -> None:
        with locked(source if is_file else None, is_shared=True):
            self.code, module = load_bot(source, is_file, name)
        self.is_class = isinstance(self.code, type)
        # One that hears the end may save what it has learnt then, and load it in __init__.
        self._source = module.__file__ if self.is_class and hasattr(self.code, "finished") else None
        self._is_async = inspect.iscoroutinefunction(self.code.play if self.is_class else self.code)
        self._instances: dict[tuple[str, int], Any] = {}

    def answer(self, hand: dict[str, Any]) -> str:
        if hand["status"] != "playing":
            self._finish(hand)
            return "{}"
        play = self._instance(hand).play if self.is_class else self.code
        move = call(lambda: play(hand), self._is_async)
        try:
            if len(text := _encode({"move": move})) < _MAX_MOVE_LENGTH:
                return text
        except (AttributeError, TypeError, ValueError, RecursionError):
            pass
        return _encode({"failed": f"returned {move!r:.300}, which is not a move: it must be plain JSON."})

    def _instance(self, hand: dict[str, Any]) -> Any:
        seat = hand["game_id"], hand["seat"]
        if seat not in self._instances:
            with locked(self._source, is_shared=True):
                self._instances[seat] = call(self.code, self._is_async)
        return self._instances[seat]

    def _finish(self, hand: dict[str, Any]) -> None:
        instance = self._instance(hand)
        del self._instances[hand["game_id"], hand["seat"]]
        if finished := getattr(instance, "finished", None):
            with locked(self._source, is_shared=False):
                call(lambda: finished(hand), self._is_async)


def _take_pipes() -> tuple[BinaryIO, BinaryIO]:
    """So that the bot's prints go to its log, and its `input()` takes no Hand."""
    hands, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", line_buffering=True, errors="backslashreplace")  # type: ignore[union-attr]
    if sys.platform == "win32":
        sys.stdout = sys.stderr  # which alone knows how to write to a console
    return hands, answers


def _take_keyboard(handle: int) -> None:
    if sys.platform == "win32":
        import msvcrt

        handle = msvcrt.open_osfhandle(handle, os.O_RDONLY)
    os.dup2(handle, 0)


def _show_stack_when_stopped(answers: BinaryIO) -> None:
    # These write from C, so they work even when a bot never lets Python run again.
    faulthandler.enable(answers, all_threads=False)
    if sys.platform == "win32":
        signal.signal(signal.SIGBREAK, lambda *_: faulthandler.dump_traceback(answers, all_threads=False))
    else:
        faulthandler.register(signal.SIGTERM, answers, all_threads=False, chain=True)


def main(kind: str, source: str, name: str) -> None:
    del sys.argv[1:]
    (hands, answers), pid = _take_pipes(), os.getpid()
    _show_stack_when_stopped(answers)

    def say(text: str) -> None:
        if os.getpid() != pid:  # a copy that the bot has forked
            os._exit(0)
        try:
            answers.write(f"{text}\n".encode(errors="replace"))
            answers.flush()
        except OSError:  # the lab has gone
            os._exit(0)

    settings = decode(hands.readline() or sys.exit())
    if settings["keyboard"] is not None:
        _take_keyboard(settings["keyboard"])
    seeder = Seeder(settings["seed"])
    try:
        bot = _Bot(source, kind == "file", name)
    except NoBot as refusal:
        return say(_encode({"refused": str(refusal)}))
    except BaseException as error:  # sys.exit() too
        return say(_encode(_failure(error, " while it was being loaded")))
    say(_encode({"events": getattr(bot.code, "events", None) or "none", "hears_end": bot.is_class}))
    for line in hands:
        hand = decode(line)
        if (number := hand.pop("seed", None)) is not None:
            seeder.seed(number)
        try:
            answer = bot.answer(hand)
        except BaseException as error:
            answer = _encode(_failure(error))
        say(answer)


if __name__ == "__main__":
    main(*sys.argv[1:])
