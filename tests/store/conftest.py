import secrets

import pytest

from mookao.store.redis.db import Db


@pytest.fixture
def db(any_redis_url):
    return Db(any_redis_url, f"test{secrets.token_hex(4)}")
