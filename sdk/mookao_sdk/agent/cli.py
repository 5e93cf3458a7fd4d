"""The `mookao-mcp` command."""

import argparse
import sys
from collections.abc import Sequence
from importlib.util import find_spec

from mookao_sdk.async_client import AsyncClient
from mookao_sdk.routes.base import DEFAULT_URL
from mookao_sdk.version import __version__


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        "mookao-mcp",
        description="An MCP server, over stdio, with which a model plays MooKao and Makao.",
        epilog=f"It plays at MOOKAO_URL (default: {DEFAULT_URL}), as the player of MOOKAO_TOKEN. Its tools "
        "are read_rules, list_games, start_game, join_game, find_rated_game, rematch, decline_challenge, "
        "wait_for_turn, see_table, play, see_result and see_standings. Each describes itself to the model.",
        allow_abbrev=False,
    )
    about_name = "with no MOOKAO_TOKEN, the name of a new player for this run (default: Agent)"
    parser.add_argument("--name", help=about_name)
    parser.add_argument("--version", action="version", version=f"mookao-mcp {__version__}")
    args = parser.parse_args(argv)
    try:
        client = AsyncClient(retry_seconds=10)
    except ValueError as error:
        parser.error(str(error))
    if client.token and args.name is not None:
        parser.error("--name is for a new player, so it can't go with MOOKAO_TOKEN")
    if find_spec("mcp") is None:
        print("mookao-mcp needs one more package: pip install 'mcp>=2.4,<3'", file=sys.stderr)
        return 1
    from mookao_sdk.agent.server import make_server

    try:
        make_server(client, args.name or "Agent").run()
    except KeyboardInterrupt:
        return 130
    return 0
