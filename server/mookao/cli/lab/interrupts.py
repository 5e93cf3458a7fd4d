"""Ctrl-C, for commands that then print their results so far."""

import signal
import threading
from collections.abc import Iterator
from typing import Self, TypeVar

import click

T = TypeVar("T")
_EXIT_CODE = 130  # as a shell reports a command that Ctrl-C has ended


class CtrlC:
    """While this is entered, Ctrl-C ends the loop over `until_pressed`, and never breaks into its body."""

    def __init__(self) -> None:
        self.was_pressed = self._is_waiting = False
        is_usual = signal.getsignal(signal.SIGINT) is signal.default_int_handler
        self._may_handle = is_usual and threading.current_thread() is threading.main_thread()

    def __enter__(self) -> Self:
        if self._may_handle:
            signal.signal(signal.SIGINT, self._note)
        return self

    def __exit__(self, *_: object) -> None:
        if self._may_handle:
            signal.signal(signal.SIGINT, signal.default_int_handler)

    def until_pressed(self, items: Iterator[T]) -> Iterator[T]:
        while not self.was_pressed:
            try:
                self._is_waiting = True
                item = next(items)
                self._is_waiting = False
            except (StopIteration, KeyboardInterrupt):
                self._is_waiting = False
                return
            yield item

    def exit_if_pressed(self, games: int) -> None:
        if self.was_pressed:
            played = f"These are the results of {games:,} games." if games else "No game had ended."
            click.echo(f"Stopped by Ctrl-C. {played}", err=True)
            raise SystemExit(_EXIT_CODE)

    def _note(self, *_: object) -> None:
        self.was_pressed = True
        if self._is_waiting:
            self._is_waiting = False
            raise KeyboardInterrupt
