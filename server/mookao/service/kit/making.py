"""Makes the kit from this server's installed files, once in each process."""

import re
import threading
from dataclasses import dataclass
from functools import cache
from importlib.metadata import distribution

import mookao
import mookao_sdk
from mookao.service.kit import files
from mookao.service.kit.archives import Download, wheel, zipped
from mookao.service.kit.files import Files
from mookao.threads import in_thread
from mookao_sdk.live.extra import LIVE_REQUIREMENT

_SHARED_FIELDS = ("License-Expression", "License-File", "Requires-Python")
_LAB_FIELDS = ("Summary", "Provides-Extra", "Requires-Dist")
# The SDK's own metadata is not installed with a server. A test compares this with sdk/pyproject.toml.
_SDK_FIELDS = (
    "Summary: A client and bot runner for MooKao servers",
    "Provides-Extra: live",
    "Provides-Extra: mcp",
    f"Requires-Dist: {LIVE_REQUIREMENT}; extra == 'live'",
)
_SDK_NEEDS = re.compile(r"requests\b|.*extra == .mcp.")

_making = threading.Lock()


@dataclass(frozen=True)
class Kit:
    lab: Download
    sdk: Download
    starters: dict[str, Download]  # by language

    def find(self, name: str) -> Download | None:
        return next((one for one in (self.lab, self.sdk, *self.starters.values()) if one.name == name), None)


def kit() -> Kit:
    with _making:  # A class asks all at once.
        return _made()


@cache
def _made() -> Kit:
    return in_thread(make_kit)


def make_kit() -> Kit:
    sdk = files.of_sdk()
    starters = {language: files.of_starter(language) for language in files.STARTERS}
    installed = {f"mookao/starters/{name}": text for one in starters.values() for name, text in one.items()}
    sdk_needs = (
        f"Requires-Dist: {one}" for one in distribution("mookao").requires or () if _SDK_NEEDS.match(one)
    )
    return Kit(
        lab=_wheel("mookao", mookao.__version__, _fields(_LAB_FIELDS), files.of_server() | installed | sdk),
        sdk=_wheel("mookao-sdk", mookao_sdk.__version__, [*_SDK_FIELDS, *sdk_needs], sdk),
        starters={language: _starter(language, one) for language, one in starters.items()},
    )


def _fields(names: tuple[str, ...]) -> list[str]:
    metadata = distribution("mookao").metadata
    return [f"{name}: {value}" for name in names for value in metadata.get_all(name, ())]


def _wheel(name: str, release: str, fields: list[str], content: Files) -> Download:
    """The wheel gets those of the server's commands whose code it holds."""
    server = distribution("mookao")
    commands = "".join(
        f"{command.name} = {command.value}\n"
        for command in server.entry_points
        if f"{command.module.replace('.', '/')}.py" in content
    )
    info = {
        "entry_points.txt": f"[console_scripts]\n{commands}".encode(),
        "licenses/LICENSE": str(server.read_text("licenses/LICENSE")).encode(),
    }
    return wheel(name, release, [*_fields(_SHARED_FIELDS), *fields], content, info)


def _starter(language: str, content: Files) -> Download:
    """A Python bot is one file, and any other is a folder."""
    if language == "python":
        return Download("bot.py", content["python/bot.py"])
    return Download(f"{language}.zip", zipped(content))
