"""A review as it is printed: its costliest mistakes, its habits and its counts."""

from rich.text import Text

from mookao.cli.lab.narration import move_text, seat_labels, table_lines
from mookao.cli.terminal import counted, printable, show, table_of, terminal
from mookao.json_values import Json
from mookao.lab.pages.language import Language
from mookao.rules.registry import RULESETS, choose_rules


def print_review(review: Json, top: int) -> None:
    console, kinds = terminal(), Language("en").words["kinds"]
    mistakes = [decision for decision in review["decisions"] if decision["mistake"]]
    for mistake in mistakes[:top]:
        lines = _lines(mistake, review["games"][mistake["game"]], kinds[mistake["kind"]])
        console.print(*lines, "", sep="\n", soft_wrap=True)
    if habits := [habit for habit in review["habits"] if not habit["may_be_luck"]]:
        is_one_player = len({game["player"] for game in review["games"]}) == 1
        headings = ("Name", "Habit", "Decisions", "Mistakes", "Loss a game", "95% interval")
        rows = (_cells(habit, kinds[habit["kind"]])[is_one_player:] for habit in habits)
        show(table_of(headings[is_one_player:], rows, is_narrow=False))
        console.print()
    games = counted(len({game["file"] for game in review["games"]}), "game")
    decisions = counted(len(review["decisions"]), "decision")
    said = f"{counted(len(mistakes), 'mistake')} in {decisions} of {games}."
    said += " A loss is in percentage points of the chance of winning." * bool(mistakes[:top] or habits)
    said += " No habit stands out from the noise: review more games." * (not habits)
    console.print(said, soft_wrap=True)


def _lines(mistake: Json, game: Json, kind: str) -> list[Text]:
    # Only for its words and colours, which no option changes.
    rules = choose_rules(game["ruleset"], {}, RULESETS[game["ruleset"]].min_seats)
    labels, (low, high) = seat_labels(game["players"]), mistake["loss_interval"]
    lost = f"{kind}, and lost {100 * mistake['loss']:.0f} ({100 * low:.0f} to {100 * high:.0f})"

    seen = dict(enumerate(mistake["known_cards"])) | {mistake["seat"]: mistake["cards"]}

    def told(what: str, move: Json, chance: float) -> Text:
        call = ", with the call" * (mistake["kind"] == "no_call" and "call" in move)
        return Text.assemble(f"  {what} {chance:4.0%}  ", move_text(rules, move), call)

    return [
        Text.assemble((f"{printable(mistake['file'])}, move {mistake['number']}", "reverse"), f": {lost}"),
        *table_lines(rules, mistake["table"], labels, seen),
        told("Played:", mistake["played"], mistake["chance"]),
        told("Best:  ", mistake["best"], mistake["chance"] + mistake["loss"]),
    ]


def _cells(habit: Json, kind: str) -> tuple[object, ...]:
    low, high = habit["loss_interval"]
    counts = f"{habit['decisions']:,}", f"{habit['mistakes']:,}"
    return (
        habit["player"],
        kind,
        *counts,
        f"{100 * habit['loss']:.1f}",
        f"{100 * low:.1f} to {100 * high:.1f}",
    )
