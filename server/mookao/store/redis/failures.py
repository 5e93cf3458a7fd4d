"""Tells the ways in which Redis fails apart."""

import re

from redis import exceptions

from mookao.store.errors import StoreError, StoreFaulty, StoreFull, StoreUnavailable

REDIS_ERRORS = (exceptions.RedisError, exceptions.RedisClusterException, OSError)

# An error inside a script comes wrapped in other words on Redis 6.2, so these go by the text too.
_FULL = re.compile(r"OOM command|No space left|quota exceeded|MISCONF")
_READ_ONLY = re.compile(r"READONLY|read only replica")
_NOT_SERVING = re.compile(
    r"\b(BUSY|NOREPLICAS|TRYAGAIN|CLUSTERDOWN|MASTERDOWN)\b|non local key|cluster is down"
)
_CLUSTER_BUSY = (exceptions.AskError, exceptions.TryAgainError, exceptions.ClusterDownError)
_STRICT_CA = re.compile(r"CA cert does not include key usage|Missing (Authority|Subject) Key Identifier")


def is_read_only(reply: object) -> bool:
    """Says whether a reply is from a primary that has been demoted, whose connections stay open."""
    return isinstance(reply, exceptions.ResponseError) and (
        isinstance(reply, exceptions.ReadOnlyError) or bool(_READ_ONLY.search(str(reply)))
    )


def classify(error: Exception) -> StoreError:
    cause = str(error) or type(error).__name__
    if _STRICT_CA.search(cause):
        cause += (
            " From Python 3.13 on, a certificate authority needs the extensions that docs/operating.md "
            "gives, and a plain `openssl req -x509` leaves keyUsage out."
        )
    if not isinstance(error, exceptions.ResponseError):
        return StoreUnavailable(cause)
    if isinstance(error, exceptions.OutOfMemoryError) or _FULL.search(cause):
        return StoreFull(cause)
    if isinstance(error, _CLUSTER_BUSY) or is_read_only(error) or _NOT_SERVING.search(cause):
        return StoreUnavailable(cause)
    return StoreFaulty(cause)
