"""Reports the whole installation's metrics, whichever web process is asked."""

from collections.abc import Iterator
from itertools import accumulate

from prometheus_client import generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector

from mookao.clock import now_ms
from mookao.service import uptime
from mookao.service.backend import Backend
from mookao.service.history import watching
from mookao.service.meter import BUCKETS
from mookao.store import metrics
from mookao.store.keys import Schedule, Stream
from mookao.store.redis import queues, schedules
from mookao.store.webhooks import outbox

# By name: its label, and what it counts.
_COUNTERS = {
    "moves": ("by", "Moves stored, by who made them."),
    "games_ended": ("status", "Games that were finished or aborted."),
    "responses": ("status", "HTTP responses."),
    "webhook_attempts": ("outcome", "Attempts to deliver a webhook."),
}
_HISTOGRAMS = {
    "request_seconds": ("operation", "Time to answer a request, less the time that it asked to wait."),
    "clock_lateness_seconds": ("kind", "How long after its deadline a time-out was stored."),
}


def exposition(backend: Backend) -> bytes:
    uptime.report_web(backend)
    return generate_latest(_Totals(backend))


class _Totals(Collector):
    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    def collect(self) -> Iterator[Metric]:
        series: dict[str, dict[str, dict[str, float]]] = {}
        for key, amount in sorted(metrics.totals(self._backend.db).items()):
            name, label, part = key.split("|")
            series.setdefault(name, {}).setdefault(label, {})[part] = amount
        for name, (label_name, meaning) in _COUNTERS.items():
            counter = CounterMetricFamily(f"mookao_{name}", meaning, labels=[label_name])
            for label, parts in series.get(name, {}).items():
                counter.add_metric([label], parts[""])
            yield counter
        for name, (label_name, meaning) in _HISTOGRAMS.items():
            histogram = HistogramMetricFamily(f"mookao_{name}", meaning, labels=[label_name])
            for label, parts in series.get(name, {}).items():
                counts = accumulate(parts.get(str(index), 0) for index in range(len(BUCKETS) + 1))
                histogram.add_metric(
                    [label], list(zip([*map(str, BUCKETS), "+Inf"], counts, strict=True)), parts[""]
                )
            yield histogram
        yield from self._gauges()

    def _gauges(self) -> Iterator[Metric]:
        db, now = self._backend.db, now_ms()
        live = schedules.count(db, Schedule.GAMES) + schedules.count(db, Schedule.SLOW_BOTS)
        waiters = metrics.waiters_by_process(db, now)
        yield GaugeMetricFamily("mookao_live_games", "Games that are waiting or being played.", live)
        yield GaugeMetricFamily(
            "mookao_waiters", "Long polls, streams and live connections that are open.", sum(waiters)
        )
        yield GaugeMetricFamily("mookao_web_processes", "Web processes that are reporting.", len(waiters))
        yield GaugeMetricFamily(
            "mookao_workers", "Workers that are reporting.", metrics.count_workers(db, now)
        )
        evicts = self._backend.memory.evicts
        yield GaugeMetricFamily("mookao_redis_evicts", "Whether Redis would delete keys when full.", evicts)
        if self._backend.history:
            is_up = watching.state(self._backend) == "ok"
            yield GaugeMetricFamily("mookao_database_up", "Whether history's database takes writes.", is_up)
        depths = GaugeMetricFamily("mookao_queue_depth", "Work that waits for a worker.", labels=["queue"])
        for schedule in (Schedule.GAMES, Schedule.SLOW_BOTS, Schedule.HISTORY):
            depths.add_metric([schedule], schedules.count(db, schedule, now))
        for stream in Stream:
            depths.add_metric([stream], queues.Queue(db, stream).depth())
        depths.add_metric(["deliveries"], outbox.count_waiting(db))
        yield depths
