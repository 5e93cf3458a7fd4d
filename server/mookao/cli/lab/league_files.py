"""What `league --out` saves: tables for grading, and a folder for each bot's author."""

import json
from collections.abc import Iterator
from pathlib import Path

from mookao.cli.files import free_name, save_file
from mookao.cli.lab.league_tables import out_note
from mookao.cli.terminal import printable
from mookao.csv_out import Delimiter, write_csv
from mookao.json_values import Json
from mookao.lab.league.league import League
from mookao_sdk.bots.launch import Launch

_COLUMNS = (
    "rank",
    "name",
    "rating",
    "rating_low",
    "rating_high",
    "score",
    "games",
    "faults",
    "forfeits",
    "error",
    "path",
    "site_id",
    "late",
)
SAVED = ("results.csv", "crosstable.csv", "bots")


def save_league(folder: Path, summary: Json, league: League, delimiter: Delimiter) -> None:
    rows = []
    for bot in summary["bots"]:
        low, high = bot["rating_interval"] or (None, None)
        cells = bot | {"rating_low": low, "rating_high": high, "late": "late" if bot["late"] else None}
        rows.append([cells.get(column) for column in _COLUMNS])
    save_file(folder / "results.csv", write_csv(_COLUMNS, rows, delimiter))
    names, scores = summary["crosstable"]["names"], summary["crosstable"]["scores"]
    crossed = ([name, *row] for name, row in zip(names, scores, strict=True))
    save_file(folder / "crosstable.csv", write_csv(["name", *names], crossed, delimiter))
    taken: set[str] = set()
    for bot, (entrant, logbook) in enumerate(zip(league.entrants, league.logbooks, strict=True)):
        own = folder / "bots" / free_name(entrant.name, taken)
        lines = (
            printable(line.expandtabs()) for text in _log(league, bot) for line in text.splitlines() or [""]
        )
        save_file(own / "log.txt", "".join(f"{line}\n" for line in lines).encode())
        for number, record in logbook.records.items():
            save_file(own / f"game-{number:06}.json", f"{json.dumps(record, ensure_ascii=False)}\n".encode())


def _log(league: League, bot: int) -> Iterator[str]:
    entrant, logbook = league.entrants[bot], league.logbooks[bot]
    if entrant.error:
        yield from (f"{entrant.name} didn't load.", entrant.error)
        yield logbook.load_failure.trace if logbook.load_failure else ""
    else:
        yield f"{entrant.name}. Faults: {logbook.faults:,}. {out_note(league, bot)}".strip()
    if isinstance(entrant.bot, Launch) and entrant.bot.note:
        yield entrant.bot.note
    for kind in logbook.kinds.values():
        again = f" Faults of this kind: {kind.count:,}." if kind.count > 1 else ""
        yield from ("", f"In game {kind.game_number}, it {kind.first.what}{again}")
        yield from filter(None, [kind.first.trace])
    if others := logbook.faults - sum(kind.count for kind in logbook.kinds.values()):
        yield from ("", f"Faults of other kinds: {others:,}.")
    if logbook.output:
        is_cut = logbook.bytes_printed > len(logbook.output)
        part = f", the first {len(logbook.output):,} of {logbook.bytes_printed:,} bytes" if is_cut else ""
        yield from ("", f"What it printed{part}:", logbook.output.decode(errors="replace"))
