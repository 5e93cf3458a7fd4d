"""These fields take only their own type, where marshmallow's turn 3.9 into 3 and "yes" into true."""

import re
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import Any

import marshmallow as ma
from marshmallow import fields, validate

from mookao.json_values import Json, quote
from mookao.names import clean_name
from mookao.service.listening import MAX_WAIT_SECONDS
from mookao.uploads.rosters import MAX_ID_LENGTH, clean_external_id

MAX_METADATA_BYTES = 2048
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_YEAR_9000 = 221_845_392_000_000
_LOST_PLUS = re.compile(r"(:\d\d(?:\.\d+)?) (\d\d:?\d\d)$")
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]")


def about(description: str, **more: Any) -> dict[str, Any]:
    """Returns a field's `metadata`."""
    return {"description": description, **more}


class Request(ma.Schema):
    """Reads a JSON body. Null is the same as leaving an optional field out. Unknown fields are refused."""

    error_messages = {"unknown": "Unknown field.", "type": "Must be a JSON object."}  # noqa: RUF012

    def on_bind_field(self, field_name: str, field_obj: fields.Field[Any]) -> None:
        field_obj.allow_none = not field_obj.required

    @cached_property
    def has_own_hooks(self) -> bool:
        """A schema that reads its usual requests by itself must not do so if that would skip one of these."""
        return type(self).resolve_hooks() != Request.resolve_hooks()

    @ma.pre_load
    def _drop_nulls(self, data: Any, **_: Any) -> Any:
        if isinstance(data, dict) and None in data.values():
            return {
                name: value for name, value in data.items() if value is not None or name not in self.fields
            }
        return data


class Query(ma.Schema):
    """Reads a query string."""

    error_messages = {"unknown": "Unknown parameter."}  # noqa: RUF012


class Answer(ma.Schema):
    """Documents a response, with room for later fields. Every field is present unless it says `optional`."""

    class Meta:
        unknown = ma.INCLUDE

    def on_bind_field(self, field_name: str, field_obj: fields.Field[Any]) -> None:
        field_obj.required = not field_obj.metadata.get("optional")


def page_of(item: type[ma.Schema], **more: fields.Field[Any]) -> ma.Schema:
    """Returns the schema of a page. Call it once for each kind of item."""
    members: dict[str, fields.Field[Any]] = {
        "items": fields.List(fields.Nested(item)),
        "next_cursor": fields.String(
            allow_none=True, metadata=about("Pass it as `cursor` for the next page.")
        ),
    }
    return Answer.from_dict(members | more, name=f"{item.__name__.removesuffix('Schema')}Page")()


def one_of_so_far(values: Iterable[str], description: str = "", **options: Any) -> fields.String:
    """Documents an enum in a response. It isn't closed, since later releases may add values."""
    known = list(values)
    text = f"{description} One of: {', '.join(f'`{value}`' for value in known)}. More may be added.".strip()
    metadata = {"description": text, "x-extensible-enum": known, "optional": options.pop("optional", False)}
    return fields.String(metadata=metadata, **options)


def timestamp(description: str = "", **options: Any) -> fields.DateTime:
    metadata = {"optional": options.pop("optional", False), **(about(description) if description else {})}
    return fields.DateTime(metadata=metadata, **options)


class Text(fields.String):
    def __init__(self, longest: int, shortest: int = 1, **options: Any) -> None:
        super().__init__(validate=validate.Length(shortest, longest), **options)

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> str:
        if not isinstance(value, str):
            raise ma.ValidationError(f"Must be a string, not {quote(value)}.")
        if _CONTROL.search(value):
            raise ma.ValidationError("Must have no control characters.")
        return value


class Choice(fields.String):
    def __init__(self, choices: Iterable[str], **options: Any) -> None:
        super().__init__(validate=validate.OneOf(list(choices)), **options)


class Name(fields.String):
    def __init__(self, **options: Any) -> None:
        limits = about("1 to 64 characters once trimmed, with no control characters.", minLength=1)
        super().__init__(metadata=limits | options.pop("metadata", {}), **options)

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> str:
        if not isinstance(value, str):
            raise ma.ValidationError(f"Must be a string, not {quote(value)}.")
        try:
            return clean_name(value)
        except ValueError as error:
            raise ma.ValidationError(str(error)) from None


class ExternalId(Text):
    def __init__(self, may_be_empty: bool = False, **options: Any) -> None:
        super().__init__(MAX_ID_LENGTH, 0 if may_be_empty else 1, **options)
        self._may_be_empty = may_be_empty

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> str:
        text = super()._deserialize(value)
        try:
            return text if self._may_be_empty and not text else clean_external_id(text)
        except ValueError as error:
            raise ma.ValidationError(str(error)) from None


class Whole(fields.Integer):
    def __init__(self, low: int, high: int, **options: Any) -> None:
        super().__init__(validate=validate.Range(low, high), **options)

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> int:
        # To JSON, 3.0 is a whole number.
        if type(value) is int or (type(value) is float and value.is_integer()):
            return int(value)
        raise ma.ValidationError(f"Must be a whole number, not {quote(value)}.")


class Number(fields.Float):
    def __init__(self, low: float, high: float, **options: Any) -> None:
        super().__init__(validate=validate.Range(low, high), **options)

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> Any:
        if type(value) in (int, float):
            return value
        raise ma.ValidationError(f"Must be a number, not {quote(value)}.")


class Flag(fields.Boolean):
    def _deserialize(self, value: Any, *_: Any, **__: Any) -> bool:
        if isinstance(value, bool):
            return value
        raise ma.ValidationError(f"Must be true or false, not {quote(value)}.")


class Bounded(fields.List[Any]):
    """Reads a list, and checks its length before its items."""

    def __init__(self, item: fields.Field[Any], longest: int, **options: Any) -> None:
        super().__init__(item, validate=validate.Length(max=longest), **options)
        self._longest = longest

    def check(self, value: Any) -> list[Any]:
        if not isinstance(value, list):
            raise ma.ValidationError(f"Must be a list, not {quote(value)}.")
        if len(value) > self._longest:
            raise ma.ValidationError(f"Must have at most {self._longest} items, not {len(value)}.")
        return value

    def _deserialize(self, value: Any, attr: str | None, data: Mapping[str, Any] | None, **more: Any) -> Any:
        return super()._deserialize(self.check(value), attr, data, **more)


class Metadata(fields.Dict):
    def __init__(self, **options: Any) -> None:
        limits = about(f"Your own strings, {MAX_METADATA_BYTES} bytes in all. Public, and returned as given.")
        super().__init__(values=fields.String(), metadata=limits, **options)

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> Any:
        if not isinstance(value, dict) or not all(isinstance(text, str) for text in value.values()):
            raise ma.ValidationError("Must be an object whose values are strings.")
        texts = "".join([*value, *value.values()])
        if len(texts.encode()) > MAX_METADATA_BYTES:
            raise ma.ValidationError(
                f"Must be at most {MAX_METADATA_BYTES} bytes, not {len(texts.encode())}."
            )
        if _CONTROL.search(texts):
            raise ma.ValidationError("Must have no control characters but tabs and line ends.")
        return value


class Moment(fields.Field[int | None]):
    """Reads a date or a time, as milliseconds since 1970. With no offset it is in UTC."""

    def __init__(self, description: str) -> None:
        super().__init__(metadata=about(description, type="string", example="2026-09-01T08:00:00Z"))

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> int | None:
        try:
            # A + that wasn't percent-encoded arrives as a space.
            moment = datetime.fromisoformat(_LOST_PLUS.sub(r"\1+\2", value.upper()))
        except (ValueError, AttributeError):
            raise ma.ValidationError(
                f"Must be a date or a time, such as 2026-09-01 or 2026-09-01T08:00:00Z, not {quote(value)}."
            ) from None
        # Rounded up, since stored times are whole milliseconds.
        return -((_EPOCH - moment.replace(tzinfo=moment.tzinfo or UTC)) // timedelta(milliseconds=1))


class Deadline(Moment):
    """Reads a moment that will be stored, and so must be one that can be shown."""

    def __init__(self, description: str) -> None:
        super().__init__(f"{description} With no offset it is in UTC. An empty one removes it.")

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> int | None:
        moment = None if value == "" else super()._deserialize(value)
        if moment is not None and not 0 < moment < _YEAR_9000:
            raise ma.ValidationError("Must be after 1970, and before the year 9000.")
        return moment


def query_number(low: int, high: int, default: int, meaning: str) -> fields.Integer:
    return fields.Integer(load_default=default, validate=validate.Range(low, high), metadata=about(meaning))


def query_flag(description: str, default: bool | None = False) -> fields.Boolean:
    options: dict[str, Any] = {"truthy": {"true", "True", "1"}, "falsy": {"false", "False", "0"}}
    options |= {} if default is None else {"load_default": default}
    return fields.Boolean(metadata=about(description), **options)


def query_id(description: str) -> Text:
    return Text(64, metadata=about(description))


def query_wait(until: str) -> fields.Float:
    wait = validate.Range(0, MAX_WAIT_SECONDS)
    return fields.Float(load_default=0, validate=wait, metadata=about(f"Seconds to wait until {until}."))


class PageQuery(Query):
    limit = query_number(1, 1000, 100, "The most items to return.")
    cursor = Text(200, metadata=about("The last page's `next_cursor`."))


class LongPageQuery(PageQuery):
    limit = query_number(1, 1000, 1000, "The most items to return.")


class WarningSchema(Answer):
    code = one_of_so_far(
        (
            "not_rated",
            "stays_rated",
            "host_offline",
            "ladder_full",
            "too_many_entrants",
            "cannot_start",
            "start_delayed",
            "start_missed",
            "series_ended",
        )
    )
    detail = fields.String()


def warnings(**options: object) -> fields.List[Json]:
    metadata = about("Where less will happen than might be expected.", **options)
    return fields.List(fields.Nested(WarningSchema), metadata=metadata)
