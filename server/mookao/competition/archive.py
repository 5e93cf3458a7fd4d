"""What the writer and the checker of a tournament's archive share. docs/records.md has the format."""

from mookao.competition.archive_format import (
    SETTINGS_FIELDS,
    SETTINGS_FIELDS_OF_FORMAT_3,
    STANDING_FIELDS,
    STANDING_FIELDS_OF_FORMAT_3,
)
from mookao.competition.options import Options, show_options
from mookao.competition.standings import Standing, show_standing
from mookao.json_values import Json
from mookao.rules.record_format import recorded_rules


def archived_settings(options: Options) -> Json:
    shown = show_options(options)
    shown["rules"] = recorded_rules(options.ruleset, shown["rules"])
    return {name: shown[name] for name in SETTINGS_FIELDS} | settings_of_format_3(options)


def settings_of_format_3(options: object) -> Json:
    """Returns those that are in use, of a stored tournament's options or an archive's."""
    return {name: value for name in SETTINGS_FIELDS_OF_FORMAT_3 if (value := getattr(options, name))}


def archived_standing(row: Standing, format_version: int) -> Json:
    shown = show_standing(row)
    return {
        name: shown[name] for name in STANDING_FIELDS + STANDING_FIELDS_OF_FORMAT_3 * (format_version >= 3)
    }
