"""Reading the manual, so that tests can run what it says."""

import re

from tests.support.sdk import ROOT

DEFAULT_URL = "http://127.0.0.1:8000"


def sections(text):
    """By each heading's anchor, the text from there to the next heading."""
    found, anchor, in_code = {"": ""}, "", False
    for line in text.splitlines(keepends=True):
        in_code ^= line.startswith("```")
        if not in_code and (heading := re.match(r"#+ (.*)", line)):
            anchor = re.sub(r"[^\w -]", "", heading[1].lower()).replace(" ", "-")
        found[anchor] = found.get(anchor, "") + line
    return found


def page(name):
    """`name` is a file's path, or as in a link `path#heading` for one section of it."""
    path, _, anchor = name.partition("#")
    text = (ROOT / path).read_text(encoding="utf-8")
    return sections(text)[anchor] if anchor else text


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", page(name), re.DOTALL)
