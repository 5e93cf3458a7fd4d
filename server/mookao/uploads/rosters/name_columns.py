"""The columns that a header says may hold the names."""

import re
from collections.abc import Sequence

from mookao.names import MAX_NAME_LENGTH, search_key
from mookao.uploads.rosters.column_meanings import Kind, heading, is_entrants, is_guardians, kind_of, pattern
from mookao.uploads.rosters.sheet import HEADER_WITHIN, Columns, Row, could_be_name, filled_columns

_FORM_TIME = pattern("(start | completion) time | godzina (rozpoczecia | ukonczenia)")
_FORM_EMAIL = pattern("(adres)? e mail")
_YES_OR_NO = pattern("yes | no | y | n | tak | nie | t | true | false | x")
_MOST_PAIRED = 3


def name_columns(header: Row, rows: Sequence[Row], id_column: int | None = None) -> list[Columns]:
    """Lists every way in which the header offers names. More than one is ambiguous."""
    account = _account_column(header)
    known = {
        column: kind
        for column in header.filled
        if column != id_column and (kind := _kind(header[column], in_form=account is not None))
    }
    # Web forms export a "Name" of their own, empty when the answers are anonymous.
    filled = filled_columns(rows)
    used = {column: kind for column, kind in known.items() if column in filled} or known
    sample = rows[:HEADER_WITHIN]
    entrants = [column for column in used if is_entrants(header[column]) and _holds_names(sample, column)]
    # A long heading may only mention the child, as a consent does.
    mentions = [c for c in used if used[c] == "question" and is_entrants(header[c]) and c not in entrants]
    used = {column: kind for column, kind in used.items() if column not in mentions} or used
    if entrants:
        used = {column: kind for column, kind in used.items() if not is_guardians(header[column])}
    if account in used and any(_is_whole(used, column, entrants) for column in entrants):
        del used[account]

    def of(*kinds: Kind) -> list[Columns]:
        return [(column,) for column in used if used[column] in kinds]

    names, firsts, lasts = of("name"), of("first"), of("last")
    if lasts and not firsts:  # beside "Surname", "Name" is the first name
        firsts = [columns for columns in names if heading(header[columns[0]]) == "name"]
        names = [columns for columns in names if columns not in firsts]
    people = names + _pairs(firsts, lasts, entrants) or firsts + lasts + of("person") or of("question")
    # "Name" may be the parent's, or that of whoever's account answered the form.
    rivals = [(column,) for column in entrants]
    if people == [(account,)]:
        asked = [column for (column,) in of("person", "question", "first") if _holds_names(sample, column)]
        rivals += [(c,) for c in asked if not is_guardians(header[c]) and not _agree(rows, people[0][0], c)]
    people += [rival for rival in dict.fromkeys(rivals) if not any(rival[0] in columns for columns in people)]
    return people + of("team") or of("nickname")


def _kind(cell: str, *, in_form: bool) -> Kind | None:
    # Microsoft Forms numbers a question whose heading it already has: "Name2".
    return kind_of(re.sub(r"(?<=\D)\d$", "", cell) if in_form else cell)


def _account_column(header: Row) -> int | None:
    """Finds the column in which Microsoft Forms puts the account's name: after its times and address."""
    keys = [heading(cell) for cell in header.cells[:6]]
    for column in range(2, len(keys)):
        if _FORM_TIME.fullmatch(keys[column - 2]) and _FORM_EMAIL.fullmatch(keys[column - 1]):
            return column
    return None


def _is_whole(kinds: dict[int, Kind], column: int, entrants: Sequence[int]) -> bool:
    """Says whether the entrant's whole name is there, and not just a part."""
    parts = {"first", "last"}
    return kinds[column] not in parts or parts <= {kinds[other] for other in entrants}


def _pairs(firsts: Sequence[Columns], lasts: Sequence[Columns], entrants: Sequence[int]) -> list[Columns]:
    pairs = [first + last for first in firsts[:_MOST_PAIRED] for last in lasts[:_MOST_PAIRED]]
    matched = [pair for pair in pairs if (pair[0] in entrants) == (pair[1] in entrants)]
    paired = {column for pair in matched for column in pair}
    # A child's first name goes with the parent's surname only if it has none of its own.
    return [pair for pair in pairs if pair in matched or not paired.issuperset(pair)]


def _holds_names(rows: Sequence[Row], column: int) -> bool:
    """Says whether a column holds names. One headed "Child" may hold only yes and no, or a consent."""
    cells = [row[column] for row in rows if row[column]]
    names = {cell for cell in cells if could_be_name(cell) and not _YES_OR_NO.fullmatch(heading(cell))}
    return 2 * len(names) > len(cells)


def _agree(rows: Sequence[Row], account: int, asked: int) -> bool:
    """Says whether every account has a name, and most people typed that one."""

    def words(cell: str) -> set[str]:
        return set(re.findall(r"\w+", search_key(cell[:MAX_NAME_LENGTH])))

    sample = rows[:HEADER_WITHIN]
    same = sum(words(row[asked]) <= words(row[account]) for row in sample)
    return 2 * same > len(sample) and all(row[account] for row in rows)
