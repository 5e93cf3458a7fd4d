from contextlib import ExitStack

import pytest

from tests.support.live import Live


@pytest.fixture
def live():
    """Opens connections, and closes them afterwards."""
    with ExitStack() as stack:
        yield lambda caller, **hello: stack.enter_context(Live(caller, **hello))
