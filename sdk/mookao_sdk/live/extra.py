"""Whether the extra `live` is installed."""

from contextlib import suppress

from mookao_sdk.errors import MookaoError

# Named by itself, since the SDK is on no index. A test compares this with sdk/pyproject.toml.
LIVE_REQUIREMENT = "websockets>=17,<18"
_OLDEST = 17


def require_extra() -> None:
    with suppress(ImportError):
        from websockets.version import tag

        if int(tag.partition(".")[0]) >= _OLDEST:
            return
    raise MookaoError(f'The live connection needs one more package: pip install "{LIVE_REQUIREMENT}"')
