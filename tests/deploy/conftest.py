import os
import sys
from pathlib import Path

import pytest

from tests.support.certificates import self_signed
from tests.support.processes import RedisServer, clean_environment, free_port, program

PASSWORD = "p@ss/word"


@pytest.fixture(scope="session")
def docker_compose():
    return program("docker-compose")


def tls_settings(certificate):
    files = {"tls_cert_file": certificate.path, "tls_key_file": certificate.key_path}
    return files | {"tls_auth_clients": "no", "requirepass": PASSWORD}


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    return self_signed(tmp_path_factory.mktemp("certificate"), "IP:127.0.0.1")


@pytest.fixture(scope="session")
def tls_redis(tmp_path_factory, certificate):
    """As Heroku's is: a password with no user name, and a self-signed certificate."""
    port = free_port()
    with RedisServer(tmp_path_factory.mktemp("tls"), tls_port=port, **tls_settings(certificate)) as running:
        running.tls_url = f"rediss://:p%40ss%2Fword@127.0.0.1:{port}"
        yield running


@pytest.fixture
def installed():
    """Makes an environment in which `mookao` and `python` are on PATH."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return lambda **settings: clean_environment(**settings) | {"PATH": path}
