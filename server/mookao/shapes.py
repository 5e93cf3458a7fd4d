"""Describes a struct's fields once, so that checks, API schemas and flags can be derived from it."""

from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, get_args, get_origin

import msgspec


class About(NamedTuple):
    """This goes in a field's `Annotated`. The bounds are for input: what is stored is never held to them."""

    description: str = ""
    low: int = 0
    high: int = 0
    optional: bool = False  # may be left out, though the struct has no default for it


class Described(NamedTuple):
    name: str
    kind: type
    choices: tuple[str, ...]  # of a Literal
    nullable: bool
    default: Any  # None if it has none
    about: About

    @property
    def required(self) -> bool:
        return self.default is None and not (self.nullable or self.about.optional)


def described_fields(struct: type[msgspec.Struct]) -> list[Described]:
    """Returns the fields that have an `About`, in order."""
    found = []
    for field in msgspec.structs.fields(struct):
        if get_origin(field.type) is Annotated:
            hint, about = get_args(field.type)
            kinds = get_args(hint) if isinstance(hint, UnionType) else (hint,)
            choices = get_args(hint) if get_origin(hint) is Literal else ()
            default = None if field.required else field.default
            found.append(
                Described(
                    field.name, str if choices else kinds[0], choices, NoneType in kinds, default, about
                )
            )
    return found
