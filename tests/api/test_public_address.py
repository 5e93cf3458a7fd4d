"""The settings for a sub-path and for frames. tests/web/test_embedded.py runs them behind nginx."""

import re

import pytest

from mookao.config import BadSetting, read_config


@pytest.mark.parametrize(
    ("given", "url", "path"),
    [
        ("https://example.org/", "https://example.org", ""),
        (" http://[::1]:8080/games/cards// ", "http://[::1]:8080/games/cards", "/games/cards"),
        ("https://example.org/żółw/a%20b", "https://example.org/%C5%BC%C3%B3%C5%82w/a%20b", None),
    ],
)
def test_a_public_url_is_read_as_people_write_it(given, url, path):
    config = read_config({"MOOKAO_PUBLIC_URL": given})
    assert (config.public_url, config.public_path) == (url, url[19:] if path is None else path)


@pytest.mark.parametrize(
    "wrong",
    [
        "example.org",
        "/cards",
        "ftp://x",
        "https://x/?a",
        "https://x/#a",
        "https://u:p@x",
        "https://x//y",
        "https://x/../y",
        "https://x:y",
    ],
)
def test_a_public_url_that_could_make_no_link_is_refused(wrong):
    with pytest.raises(BadSetting, match="MOOKAO_PUBLIC_URL"):
        read_config({"MOOKAO_PUBLIC_URL": wrong})


def test_frame_ancestors_are_origins_and_nothing_else():
    def read(text):
        return read_config({"MOOKAO_FRAME_ANCESTORS": text}).frame_ancestors

    assert (
        read("https://a.example/, http://*.b.example:81  self")
        == "https://a.example http://*.b.example:81 'self'"
    )
    assert read("") == read("'none'") == ""
    for wrong in (
        "a.example",
        "https://a.example/page",
        "https://a.example; script-src *",
        "https://żółw.pl",
    ):
        with pytest.raises(BadSetting, match="MOOKAO_FRAME_ANCESTORS"):
            read(wrong)


def test_by_default_nobody_may_frame_the_table(server):
    policy = server.anybody.request("GET", "/?game=g&embed", expect=200).headers["Content-Security-Policy"]
    assert policy.endswith("frame-ancestors 'none'")


def test_a_browser_keeps_the_files_of_this_edition_of_the_table_and_of_no_other(server):
    page = server.anybody.request("GET", "/", expect=200)
    script = re.search(r'src="(static-\w+/main.js)"', page.text)[1]
    paths = (f"/{script}", "/static-earlier/main.js", "/static/main.js")
    rules = [server.anybody.request("GET", path, expect=200).headers["Cache-Control"] for path in paths]
    assert [page.headers["Cache-Control"], *rules] == [
        "no-cache",
        "public, max-age=31536000",
        "no-cache",
        "no-cache",
    ]
