"""Answers that can be had as a file for a spreadsheet."""

from collections.abc import Iterable, Sequence

from flask import Response, request

from mookao.api.http.fields import Choice, LongPageQuery, Query, about
from mookao.api.http.files import attachment
from mookao.csv_out import Delimiter, delimiter_for, write_csv
from mookao.json_values import Json
from mookao.pacing import paced

CSV_CONTENT = {"text/csv": {"schema": {"type": "string"}}}
_DELIMITERS: dict[str, Delimiter] = {"comma": ",", "semicolon": ";"}


class FormatQuery(Query):
    format = Choice(
        ("json", "csv"), load_default="json", metadata=about("`csv` opens in Excel, and has every row.")
    )
    delimiter = Choice(
        _DELIMITERS,
        metadata=about("For CSV. A Polish Excel needs `semicolon`. By default, as Accept-Language suggests."),
    )


class StandingsQuery(LongPageQuery, FormatQuery):
    pass


def csv_file(query: Json, name: str, columns: Sequence[str], items: Iterable[Json]) -> Response:
    rows = ([item.get(column) for column in columns] for item in paced(items))
    delimiter = _DELIMITERS.get(query.get("delimiter", "")) or delimiter_for(
        request.headers.get("Accept-Language")
    )
    return attachment(Response(write_csv(columns, rows, delimiter), mimetype="text/csv"), name)
