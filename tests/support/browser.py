"""A person at the table, in a real Chromium."""

import json
import re
from copy import copy
from urllib.parse import parse_qs, urlsplit

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.processes import TIMEOUT, eventually
from tests.support.server import Caller

PHONE = {"width": 360, "height": 640}
DESKTOP = {"width": 1280, "height": 720}
MARKUP = "<img src=x onerror=alert(1)>"

expect.set_options(timeout=TIMEOUT * 1000)


class Visitor:
    """A browser of its own. `faults` gathers console errors, pop-ups and requests to other hosts.

    A `player` is kept in it, as release 1.1.0 kept one. `warnings` has the pages that asked before unloading.
    """

    def __init__(self, browser, url, player=None, **settings):
        self.url = url
        settings = {"viewport": DESKTOP, "locale": "en-GB", "reduced_motion": "reduce"} | settings
        if player:
            saved = [{"name": "mookao.token", "value": json.dumps(player.token)}]
            settings["storage_state"] = {"origins": [{"origin": url, "localStorage": saved}]}
        self.context = browser.new_context(**settings)
        self.context.set_default_timeout(TIMEOUT * 1000)
        self.hosts = [f"{url}/"]
        self.faults, self.requests, self.sockets, self.heard_live, self.warnings = [], [], [], [], []
        self._watch(self.context.new_page())

    def new_tab(self, address):
        """Another tab of the same browser."""
        tab = copy(self)
        tab._watch(self.context.new_page())
        return tab.open(address)

    def _watch(self, page):
        self.page = self.frame = page  # `frame` is where the table is
        self.page.on("console", self._on_console)
        self.page.on("pageerror", lambda error: self.faults.append(f"uncaught: {error.stack}"))
        self.page.on("dialog", self._on_dialog)
        self.page.on("request", self._on_request)
        self.page.on("websocket", self._on_socket)

    def _on_console(self, message):
        if message.type == "error":
            self.faults.append(f"{message.text} ({message.location['url']})")

    def _on_dialog(self, dialog):
        if dialog.type == "beforeunload":
            self.warnings.append(self.page.url)
            return dialog.accept()
        self.faults.append(f"pop-up: {dialog.message}")
        return dialog.dismiss()

    def _on_request(self, request):
        self.requests.append(request.url)
        if not request.url.removeprefix("blob:").startswith(tuple(self.hosts)):
            self.faults.append(f"another host: {request.url}")

    def _on_socket(self, socket):
        self.sockets.append(socket)
        socket.on("framereceived", lambda frame: self.heard_live.append(json.loads(frame)))
        if not socket.url.replace("ws", "http", 1).startswith(tuple(self.hosts)):
            self.faults.append(f"another host: {socket.url}")

    def until(self, check, what):
        """This is `eventually` for what the browser reports, which Playwright takes in only during a call."""
        return eventually(lambda: self.page.wait_for_timeout(1) or check(), what)

    def wait_to_follow(self, topic, times=1):
        def count():
            return sum((one["type"], one.get("topic")) == ("following", topic) for one in self.heard_live)

        self.until(lambda: count() >= times, f"the page to follow {topic}")

    def forgive(self, pattern):
        """Chromium logs every refused or failed request. A test that provokes one says so here."""
        self.faults[:] = [fault for fault in self.faults if not re.search(pattern, fault)]

    def open(self, address):
        self.page.goto(address if address.startswith("http") else self.url + address)
        return self

    def enter_frame(self):
        self.frame = self.page.wait_for_selector("iframe").content_frame()

    def __call__(self, selector):
        return self.frame.locator(selector)

    def button(self, name):
        """By the start of its name."""
        return self.frame.get_by_role("button", name=re.compile(f"^{re.escape(name)}"))

    def field(self, label):
        return self.frame.get_by_label(label, exact=True)

    def upload(self, content):
        self("[type=file]").set_input_files({"name": "list.csv", "mimeType": "text/csv", "buffer": content})

    def confirm(self):
        self("dialog .danger").click()

    def query(self, name):
        """Waits for the address to have this field, and returns it."""
        self.page.wait_for_url(re.compile(f"[?&]{name}="))
        return parse_qs(urlsplit(self.page.url).query)[name][0]

    def as_caller(self):
        guest, kept = self.page.evaluate("[sessionStorage['mookao.guest'], localStorage['mookao.token']]")
        return Caller(self.url, json.loads(guest)["token"] if guest else json.loads(kept))

    def stored(self):
        """All that this tab can find in the browser, as text."""
        return self.page.evaluate(
            "JSON.stringify([localStorage, sessionStorage, document.cookie, location.href])"
        )

    def cards(self, within):
        return self(f"{within} [data-card]").evaluate_all("cards => cards.map(card => card.dataset.card)")

    def held(self, card):
        return self(f'.hand button:has([data-card="{card}"])')

    def pick(self, *cards):
        for card in cards:
            self.held(card).click()
            expect(self.held(card)).to_have_attribute("aria-pressed", "true")

    def press(self, move):
        self(f"[data-move={move}]:enabled").click()

    def catch_up(self, game):
        """Waits until the page shows this version of the game, or a later one."""
        shown = "version => document.querySelector('main')?.dataset.version >= version"
        self.frame.wait_for_function(shown, arg=game["version"])

    def take_turn(self):
        """Plays by what the page shows: the first card that fits, with any moo and call that it offers."""
        if not self(".hand .fits").count():
            return self("[data-move=draw], [data-move=pass]").click()
        self(".hand .fits").first.click()
        self("dialog, .hand [aria-pressed=true]").wait_for()
        if self("dialog").count():
            self("dialog .held").first.click()
            self(".hand [aria-pressed=true]").wait_for()
        if self("[data-move=call].urgent").count():
            self.press("call")
        version = self("main").get_attribute("data-version")
        self(".action-main .primary:enabled").click()
        self(f"dialog, main:not([data-version='{version}'])").first.wait_for()
        if self("dialog").count():
            self("dialog .tile").first.click()

    def download(self, button):
        """The file's name and its text."""
        with self.page.expect_download() as saved:
            self.button(button).click()
        return saved.value.suggested_filename, saved.value.path().read_text("utf-8-sig")

    def out_of_sight(self, selector):
        """The text of those that are not wholly on the screen."""
        return self(selector).evaluate_all(
            """all => all.filter(one => {
                const {left, top, right, bottom} = one.getBoundingClientRect();
                return Math.min(left, top, innerWidth - right, innerHeight - bottom) < 0;
            }).map(one => one.ariaLabel ?? one.textContent)"""
        )

    def scrolls_sideways(self):
        return self.page.evaluate("document.documentElement.scrollWidth > innerWidth")

    def check_access(self, once_there_is):
        """axe-core finds nothing, of any impact, and the page is no wider than the screen."""
        self(once_there_is).first.wait_for()
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(Axe().axe_script)
        barriers = self.page.evaluate(
            """async () => (await axe.run({resultTypes: ["violations"]})).violations.map(
                found => [found.id, found.nodes.map(node => node.html.slice(0, 200))])"""
        )
        assert barriers == [], barriers
        assert not self.scrolls_sideways()


def play_by_clicking(server, game_id, visitors):
    """`visitors` is by seat. Returns the finished Game."""
    while (game := server.anybody.game(game_id))["status"] == "playing":
        if visitor := visitors.get(game["table"]["to_move"]):
            visitor.catch_up(game)
            visitor.take_turn()
        server.anybody.events(game_id, after=game["version"], wait=20)
    return game


def lose_first_answer(visitor, pattern):
    """The server gets the request, and the browser never hears back."""

    def lose(route):
        route.fetch()
        route.abort()

    visitor.page.route(pattern, lose, times=1)
