"""Reading the manual, so that tests can run what it says."""

import re

from tests.support.sdk import ROOT

DEFAULT_URL = "http://127.0.0.1:8000"


def page(name):
    return (ROOT / name).read_text(encoding="utf-8")


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", page(name), re.DOTALL)
