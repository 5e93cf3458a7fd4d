import pytest

from tests.support.clubs import Club


@pytest.fixture
def club(server):
    return Club(server)


@pytest.fixture
def members(club):
    return [club.add(name) for name in ("Ala", "Olek", "Ewa")]
