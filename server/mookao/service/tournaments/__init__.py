"""Tournaments: what organisers and entrants ask for, and the worker's duties that play them out."""

from mookao.service.tournaments import driver, results
from mookao.service.worker import Duty
from mookao.store import queues
from mookao.store.tournaments import QUICK, SLOW

DUTIES = [
    Duty(queues.RESULTS, results.take_results),
    Duty(QUICK, driver.run_tables),
    Duty(SLOW, driver.SlowJobs().run),
]
