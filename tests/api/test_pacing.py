import sys

from tests.support.processes import output_of

# Counts turns, not time: every item is made to take a whole slice.
PROGRAM = """
from gevent import monkey
monkey.patch_all()
import gevent
from mookao import pacing

pacing._SLICE_SECONDS = -1
done, gaps = [], []
heavy = [gevent.spawn(lambda: [done.append(item) for item in pacing.paced(range(10))]) for _ in range(20)]
while not all(work.dead for work in heavy):
    before = len(done)
    gevent.sleep(1e-6)
    gaps.append(len(done) - before)
print(len(done), max(gaps))
"""


def test_however_many_long_requests_there_are_another_waits_for_a_slice_or_two():
    done, longest_gap = map(int, output_of(sys.executable, "-c", PROGRAM).split())
    assert (done, longest_gap <= 2) == (200, True)
