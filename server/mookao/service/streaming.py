"""Writes JSON that is too large to hold or to make in one go."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from mookao.json_values import Json, encode_json
from mookao.pacing import paced

_CHUNK_BYTES = 65_536


class Streamed(dict[str, Any]):
    """This is an object whose values may be iterators, which stand for lists, or further Streamed objects."""


def stream_json(document: Json) -> Iterator[bytes]:
    """Yields a document's JSON in chunks. Each item of its outermost lists has a line of its own."""
    return _in_chunks(chain(_pieces(document, b"\n"), [b"\n"]))


def stream_json_lines(documents: Iterable[Json]) -> Iterator[bytes]:
    """Yields documents' JSON in chunks, one document to a line."""
    return _in_chunks(piece for document in documents for piece in chain(_pieces(document, b""), [b"\n"]))


def _in_chunks(pieces: Iterable[bytes]) -> Iterator[bytes]:
    chunk = bytearray()
    for piece in paced(pieces):
        chunk += piece
        if len(chunk) >= _CHUNK_BYTES:
            yield bytes(chunk)
            chunk.clear()
    yield bytes(chunk)


def _pieces(value: Any, line_break: bytes) -> Iterator[bytes]:
    if isinstance(value, Streamed):
        yield b"{"
        for index, (name, inner) in enumerate(value.items()):
            yield b"," * bool(index) + encode_json(name) + b":"
            yield from _pieces(inner, line_break)
        yield b"}"
    elif isinstance(value, Iterator):
        yield b"["
        for index, item in enumerate(value):
            yield b"," * bool(index) + line_break
            yield from _pieces(item, b"")
        yield line_break + b"]"
    else:
        yield encode_json(value)
