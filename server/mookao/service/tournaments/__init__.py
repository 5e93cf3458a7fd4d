"""Tournaments."""

from mookao.service.worker import Duty

DUTIES: list[Duty] = []
