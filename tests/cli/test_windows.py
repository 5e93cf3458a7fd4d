"""What differs on Windows, as far as Linux can show it. docs/bots.md says what was tried under Wine."""

import _thread
import os
import signal
import sys
import threading
from concurrent.futures import Future
from contextlib import contextmanager

import pytest

from mookao_sdk import Client
from mookao_sdk.bots.launch import script_bot
from mookao_sdk.interrupts import _waiter, interruptibly, result_of
from tests.support.lab import run, write_bot
from tests.support.processes import eventually, output_of


@contextmanager
def ctrl_c_as_on_windows(monkeypatch, waiting_thread):
    """There a signal only sets a flag, as `interrupt_main` does. It comes once that thread has started."""

    def press():
        eventually(lambda: waiting_thread in (t.name for t in set(threading.enumerate()) - before))
        _thread.interrupt_main()

    _waiter.cache_clear()
    before, handler = set(threading.enumerate()), signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with monkeypatch.context() as patch:
            patch.setattr(sys, "platform", "win32")
            threading.Thread(target=press).start()
            with pytest.raises(KeyboardInterrupt):
                yield
    finally:
        signal.signal(signal.SIGINT, handler)


def test_ctrl_c_ends_the_sdks_waits(server, monkeypatch):
    client = Client.register(server.url, "Gosia")
    game_id = client.create_game("makao", ["me", "open"])["id"]
    stream = client.stream_events(game_id)
    next(stream)
    with ctrl_c_as_on_windows(monkeypatch, "mookao-wait"):
        next(stream)
    with ctrl_c_as_on_windows(monkeypatch, "mookao-wait"):
        client.get_hand(game_id, wait=20)
    monkeypatch.setattr(sys, "platform", "win32")
    client.abort_game(game_id)
    assert [event["type"] for event in client.stream_events(game_id)] == ["joined", "aborted"]


def test_ctrl_c_ends_the_labs_waits(monkeypatch):
    ours, theirs = os.pipe()
    with ctrl_c_as_on_windows(monkeypatch, "mookao-wait"):
        interruptibly(lambda: os.read(ours, 1))
    with ctrl_c_as_on_windows(monkeypatch, "game"):
        threading.Thread(target=os.read, args=(ours, 1), name="game").start()
        result_of(Future())
    os.close(theirs)


@pytest.mark.parametrize("words", ["serve", "web", "worker", "backup x", "restore x"])
def test_the_server_says_in_one_line_where_it_runs(words, monkeypatch):
    run("--help")
    monkeypatch.setattr(sys, "platform", "win32")
    result = run(*words.split())
    assert (result.exit_code, result.output.count("\n"), "WSL or Docker" in result.output) == (1, 1, True)


def test_the_lab_and_the_sdk_load_without_the_modules_of_unix():
    program = """
import asyncio, signal, subprocess, sys, types
import click, numpy, psutil, requests, rich.progress
sys.modules.update(dict.fromkeys(["fcntl", "resource", "pwd", "grp", "gunicorn"]))
sys.modules["msvcrt"] = types.ModuleType("msvcrt")
sys.platform, signal.CTRL_BREAK_EVENT = "win32", 1
import mookao_sdk.cli, mookao.engine.learning
from mookao.cli.main import main
main(["--help"])
"""
    assert "arena" in output_of(sys.executable, "-c", program)


@pytest.mark.parametrize("first_line", ["#!/usr/bin/env python3 -u", "#!/opt/bin/python3 -u"])
def test_a_run_scripts_interpreter_is_looked_for_on_path(tmp_path, monkeypatch, first_line):
    write_bot(tmp_path, first_line, "run")
    monkeypatch.setattr("shutil.which", {"python": "C:/Python/python.exe"}.get)
    monkeypatch.setattr(sys, "platform", "win32")
    assert script_bot(tmp_path).words == ("C:/Python/python.exe", "-u", "./run")
