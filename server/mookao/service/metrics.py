"""The whole installation's metrics, whichever web process is asked."""

from collections.abc import Iterator
from itertools import accumulate

from prometheus_client import generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector

from mookao.service import presence, webhooks
from mookao.service.backend import Backend, now_ms
from mookao.service.meter import BUCKETS
from mookao.store import due, queues, tallies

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
    presence.report(backend)
    return generate_latest(_Totals(backend))


class _Totals(Collector):
    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    def collect(self) -> Iterator[Metric]:
        series: dict[str, dict[str, dict[str, float]]] = {}
        for key, amount in sorted(tallies.totals(self._backend.db).items()):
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
        live = due.count(db, due.QUICK) + due.count(db, due.SLOW)
        waiters = tallies.waiters_by_process(db, now)
        yield GaugeMetricFamily("mookao_live_games", "Games that are waiting or being played.", live)
        yield GaugeMetricFamily("mookao_waiters", "Long polls and streams that are open.", sum(waiters))
        yield GaugeMetricFamily("mookao_web_processes", "Web processes that are reporting.", len(waiters))
        depths = GaugeMetricFamily("mookao_queue_depth", "Work that waits for a worker.", labels=["queue"])
        for index in (due.QUICK, due.SLOW):
            depths.add_metric([index], due.count(db, index, now))
        for name in (queues.RESULTS, queues.NOTICES):
            depths.add_metric([name], queues.Queue(db, name).depth())
        depths.add_metric(["deliveries"], webhooks.pending_deliveries(self._backend))
        yield depths
