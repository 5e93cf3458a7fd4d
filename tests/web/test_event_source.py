import pytest

from tests.support.processes import TIMEOUT, RedisServer, eventually
from tests.support.server import Server

pytestmark = pytest.mark.second_stage

FOLLOW = """(path) => {
  window.heard = [];
  window.source = new EventSource(path);
  source.onmessage = ({ data }) => heard.push(JSON.parse(data));
}"""


def test_a_plain_event_source_outlives_a_redis_outage(browser, tmp_path):
    with (
        RedisServer(tmp_path, appendfsync="always") as store,
        Server(store.url, role="web", MOOKAO_ACCESS_LOG="on") as web,
        browser.new_context() as context,
    ):
        ala, page = web.register(), context.new_page()
        game_id = ala.create(seats=["me", "open"])
        page.goto(f"{web.url}/healthz")
        page.evaluate(FOLLOW, f"/v1/games/{game_id}/events/stream")
        eventually(lambda: page.evaluate("heard.length"))
        store.kill()
        web.restart()  # so that it must connect again while Redis is away
        eventually(lambda: sum(line["path"].endswith("/stream") for line in web.logged("request")) >= 3)
        store.start()
        ala.delete(f"/v1/games/{game_id}")
        eventually(lambda: page.evaluate("heard.length") > 1, "the next event", TIMEOUT)
        assert page.evaluate("heard.map((event) => event.type)") == ["joined", "aborted"]
