"""Reading `/start` and `/kit/`, so that tests can do what they say."""

import html
import re

from tests.support.server import Caller


def commands_on_start(url, shell="sh", **options):
    """By step."""
    page = Caller(url).request("GET", "/start", expect=200, **options).text
    found = re.findall(rf'data-step="(\w+)" data-shell="{shell}">.*?<code>(.*?)</code>', page, re.DOTALL)
    return {step: html.unescape(text) for step, text in found}


def kit_of(url):
    """Every file that `/kit/` links to, by name."""
    anybody = Caller(url)
    names = re.findall(r'<li><a href="(.*?)"', anybody.request("GET", "/kit/", expect=200).text)
    return {name: anybody.request("GET", f"/kit/{name}", expect=200).content for name in names}
