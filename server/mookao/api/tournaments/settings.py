"""The requests that make a tournament and change its settings. Both take the same fields."""

from copy import copy
from typing import Any

import marshmallow as ma
from marshmallow import fields

from mookao.api.games.lifecycle import GameSettings, stand_in
from mookao.api.http.derived import Fields, request_fields
from mookao.api.http.fields import Choice, Deadline, Flag, Metadata, Name, Request, Text, about
from mookao.bots.house import HOUSE_BOTS
from mookao.competition.options import Options
from mookao.json_values import Json

_NEEDED_UNLESS_COPIED = ("name", "ruleset", "table_size")


class NewRepeat(Request):
    every = Choice(["week"])
    time_zone = Text(64, metadata=about("Such as `Europe/Warsaw`. The local time stays the same in it."))

    @ma.validates_schema
    def _has_both_or_neither(self, repeat: Json, **_: Any) -> None:
        _require(repeat, *(self.fields if repeat else ()))


class _OnlyWhatIsSent(Request):
    """Fills in no default, since a setting that isn't sent may come from a stored tournament."""

    def load(self, data: Any, **options: Any) -> Any:
        options["partial"] = tuple(self.fields)
        return super().load(data, **options)


class _NewOrCopied(_OnlyWhatIsSent):
    @ma.validates_schema(skip_on_field_errors=False, pass_original=True)
    def _has_all_it_needs(self, _: Json, sent: Any, **__: Any) -> None:
        if isinstance(sent, dict) and sent.get("copy_of") is None:
            _require(sent, *_NEEDED_UNLESS_COPIED)


def _require(sent: Json, *names: str) -> None:
    if missing := [name for name in names if sent.get(name) is None]:
        raise ma.ValidationError(
            {name: [fields.Field.default_error_messages["required"]] for name in missing}
        )


def _settings(with_defaults: bool) -> Fields:
    rated_in = "Its games are rated in this pool, whose rules it must have. For whoever may change the pool."
    settings: Fields = {
        "name": Name(),
        **GameSettings().fields,
        **request_fields(Options),
        "starts_at": Deadline("It starts by itself then, or is cancelled if it has too few entrants."),
        "repeat": fields.Nested(
            NewRepeat, metadata=about("When it starts, the next is made. `{}` stops that.")
        ),
        "stand_in": Choice([*HOUSE_BOTS, ""], metadata=stand_in().metadata),
        "pool_id": Text(64, 0, metadata=about(rated_in)),
        "metadata": Metadata(),
    }
    settings = {name: copy(field) for name, field in settings.items()}
    for field in settings.values():
        field.required, field.load_default = False, field.load_default if with_defaults else ma.missing
    return settings


NewTournament = _NewOrCopied.from_dict(
    {
        **_settings(with_defaults=True),
        "club_id": Text(
            64, 0, metadata=about("For an admin: the club that it belongs to. Only members enter.")
        ),
        "copy_of": Text(
            64, metadata=about("What isn't sent is as in this tournament, but for `starts_at` and `repeat`.")
        ),
        "copy_entrants": Flag(
            metadata=about(
                "For its organiser: also its entrants who didn't withdraw, and whom you may enter."
            )
        ),
    },
    name="NewTournament",
)
TournamentChanges = _OnlyWhatIsSent.from_dict(_settings(with_defaults=False), name="TournamentChanges")
