"""Webhooks: `subscriptions` keeps them, `queueing` fills their outboxes, and `courier` empties those."""

from mookao.service.webhooks.courier import deliver
from mookao.service.webhooks.queueing import announce, follow_partitions, read_notices
from mookao.service.webhooks.subscriptions import forget_player, pending_deliveries
from mookao.service.worker import Duty

__all__ = ["DUTIES", "announce", "forget_player", "pending_deliveries"]

DUTIES = [Duty("notices", read_notices), Duty("listeners", follow_partitions), Duty("deliveries", deliver)]
