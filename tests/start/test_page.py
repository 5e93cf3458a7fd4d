"""What `/start` says. tests/web opens it in a browser, and tests/deploy follows its commands."""

import html
import json
import re

import pytest

from mookao.api.start.commands import commands
from mookao.service.kit.making import kit
from tests.support.processes import output_of
from tests.support.sdk import ROOT
from tests.support.server import Caller, Server
from tests.support.start_page import commands_on_start


def read(server, path="/start", **options):
    return server.anybody.request("GET", path, expect=200, **options).text


@pytest.mark.parametrize(
    ("path", "accepted", "language"),
    [
        ("/start", "", "en"),
        ("/start", "pl-PL,en;q=0.8", "pl"),
        ("/start", "de,en;q=0.5,pl;q=0.7", "pl"),
        ("/start?lang=en", "pl", "en"),
        ("/start/?lang=pl", "en", "pl"),
        ("/start?lang=../kit", "de", "en"),
    ],
)
def test_the_language_is_the_addresss_or_else_the_browsers(server, path, accepted, language):
    page = read(server, path, headers={"Accept-Language": accepted})
    assert f'<html lang="{language}">' in page
    assert {"en": "<h1>Write a bot<", "pl": "<h1>Napisz bota<"}[language] in page


def test_both_languages_have_the_same_commands_fields_and_links(server):
    english, polish = (
        re.findall(r"<code>.*?</code>|href=\S+\"", read(server, f"/start?lang={language}"), re.DOTALL)
        for language in ("en", "pl")
    )
    assert len(english) > 50
    assert set(english) == set(polish)


@pytest.mark.parametrize("language", ["en", "pl"])
@pytest.mark.parametrize("ruleset", ["mookao", "makao"])
def test_it_has_every_line_of_the_servers_guides(server, ruleset, language):
    shown = html.unescape(re.sub("<.*?>", "", read(server, f"/start?lang={language}")))
    guide = server.anybody.get(f"/v1/rulesets/{ruleset}/guide", lang=language)["markdown"]
    lines = [re.sub(r"[`*]", "", line).lstrip("#>- ") for line in guide.splitlines()]
    assert len(lines) > 20
    assert [line for line in lines if line not in shown] == []


def test_its_hand_is_like_a_games_and_has_every_field_that_is_explained(server):
    page = read(server)
    shown = json.loads(html.unescape(re.search(r"<pre><code>(\{.*?)</code>", page, re.DOTALL)[1]))
    ala = server.register()
    real = ala.hand(ala.create("makao", first_seat=0))
    assert (shown.keys(), shown["table"].keys()) == (real.keys(), real["table"].keys())
    explained = set(re.findall(r"<code>(\w+)", "".join(re.findall("<dt>.*", page))))
    assert {"legal_moves", "top"} < explained <= real.keys() | real["table"].keys()


@pytest.mark.parametrize("host", ["cards.example.org", "192.168.1.20:8000", "[2001:db8::1]:8000"])
def test_with_no_public_url_the_address_is_the_one_that_was_asked(server, host):
    token = commands_on_start(server.url, headers={"Host": host})["token"]
    assert output_of("sh", "-c", f'{token}\nprintf %s "$MOOKAO_URL"') == f"http://{host}"


@pytest.mark.parametrize("host", ["x;id", "$(id)", "x'y", "x y", "<b>", "x/y", "x@y"])
def test_a_host_header_that_is_no_address_is_refused(server, host):
    refusal = server.anybody.request("GET", "/start", expect=400, headers={"Host": host})
    assert "Host" in refusal.json()["detail"]


@pytest.mark.second_stage
def test_a_trusted_proxy_gives_the_scheme_and_nothing_else(redis_server):
    with Server(redis_server.url, role="web", MOOKAO_TRUSTED_PROXIES="1") as server:
        forwarded = {"Host": "cards.example.org", "X-Forwarded-Proto": "https"}
        shown = commands_on_start(server.url, headers=forwarded)
        assert "pip install https://cards.example.org/kit/mookao-" in shown["install"]
        server.anybody.request("GET", "/start", expect=400, headers={"X-Forwarded-Proto": "$(id)"})


@pytest.mark.second_stage
def test_the_public_url_goes_before_any_header_and_a_closed_server_offers_no_registering(redis_server):
    settings = {"MOOKAO_PUBLIC_URL": "https://example.org/cards/", "MOOKAO_REGISTRATION": "off"}
    with Server(redis_server.url, role="web", **settings) as server:
        for shell in ("sh", "powershell"):
            shown = commands_on_start(server.url, shell, headers={"Host": "elsewhere"})
            assert "register" not in shown
            addresses = re.findall(r"http[^\s']+", " ".join(shown.values()))
            assert [one.partition("/kit/")[0] for one in addresses] == ["https://example.org/cards"] * 4


def test_an_address_stays_one_word_in_each_shell():
    url = "https://it's’.example/$HOME;(a)&*"
    token = commands(url, kit())["token"]
    assert output_of("sh", "-c", f'{token["sh"]}\nprintf %s "$MOOKAO_URL"') == url
    assert token["powershell"].startswith("$env:MOOKAO_URL = 'https://it''s’’.example/$HOME;(a)&*'\n")


@pytest.mark.parametrize(("path", "target"), [("/kit", "kit/"), ("/start/", "../start")])
def test_a_redirect_keeps_to_a_proxys_path(server, path, target):
    assert Caller(server.url).request("GET", path, allow_redirects=False).headers["Location"] == target


def test_nothing_advises_installing_our_names_from_an_index():
    by_name = re.compile(
        r"\b(pip3? install|pipx (install|run)|uvx|uv add)( +-\S+)* +['\"]?mookao", re.IGNORECASE
    )
    kinds = (".md", ".py", ".js", ".html")
    paths = [
        path for top in ("docs", "sdk", "server") for path in (ROOT / top).rglob("*") if path.suffix in kinds
    ]
    assert by_name.search("pip install -U 'mookao[mcp]'")
    assert [path for path in [*paths, *ROOT.glob("*.md")] if by_name.search(path.read_text("utf-8"))] == []
