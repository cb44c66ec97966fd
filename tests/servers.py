"""Real servers for tests, each in a temporary folder and on ports of its own.

They share only the installed programs with `make services`, never its processes or data.
"""

import os
import shutil
import subprocess
from collections import defaultdict
from contextlib import ExitStack, contextmanager
from functools import cache, partial

import pytest
import redis

from services.errors import NotInstalledError
from services.kafka import Kafka
from services.redis import Redis
from services.triton import REPOSITORY, Triton

LEFT_OUT = "Not installed: "


@cache
def _why_missing(install):
    try:
        install()
    except NotInstalledError as error:
        return str(error)
    return None


@pytest.fixture(scope="session")
def require():
    """Takes a function that installs something. If it cannot, the test is left out."""

    def skip_or_fail_without(install):
        if reason := _why_missing(install):
            if os.environ.get("CI"):
                pytest.fail(reason, pytrace=False)
            pytest.skip(LEFT_OUT + reason)

    return skip_or_fail_without


def pytest_terminal_summary(terminalreporter):
    left_out = defaultdict(list)
    for report in terminalreporter.stats.get("skipped", []):
        if reason := report.longrepr[-1].partition(LEFT_OUT)[2]:
            left_out[reason].append(report.nodeid)
    for reason, tests in left_out.items():
        terminalreporter.section(f"{len(tests)} left out", yellow=True)
        terminalreporter.line("\n  ".join([reason, *tests]))


@pytest.fixture(scope="session")
def running(require, tmp_path_factory):
    """`with running(Kafka, ...) as server`, for a fixture of any scope."""

    @contextmanager
    def run(kind, *arguments, **options):
        require(kind.install)
        server = kind(tmp_path_factory.mktemp(kind.__name__.lower()), *arguments, **options)
        try:
            yield server.start()
        finally:
            server.kill()

    return run


@pytest.fixture(scope="session")
def new_repository(tmp_path_factory):
    """Copies Triton's repository, without any weights that a developer has put there."""
    return lambda: shutil.copytree(
        REPOSITORY,
        tmp_path_factory.mktemp("repository") / "models",
        ignore=shutil.ignore_patterns("weights"),
    )


@pytest.fixture(scope="session")
def kafka(running):
    """Bootstrap servers. Tests share the broker, so each names its own topics and groups."""
    with running(Kafka) as server:
        yield server.address


@pytest.fixture(scope="session")
def triton(running, new_repository):
    with running(Triton, new_repository()) as server:
        yield server.address


@pytest.fixture(scope="session")
def shared_redis(running):
    with running(Redis) as server:
        yield server


@pytest.fixture
def redis_url(shared_redis):
    """An empty database."""
    with redis.Redis.from_url(shared_redis.url) as client:
        client.flushall()
    return shared_redis.url


@pytest.fixture
def start_server(running):
    """Starts a server for this test alone, which may `kill` it and `start` it again."""
    with ExitStack() as servers:
        yield lambda *arguments, **options: servers.enter_context(running(*arguments, **options))


@pytest.fixture
def private_kafka(start_server):
    return partial(start_server, Kafka)


@pytest.fixture
def private_redis(start_server):
    return partial(start_server, Redis)


@pytest.fixture
def private_triton(start_server, new_repository):
    return lambda repository=None, **options: start_server(
        Triton, repository or new_repository(), **options
    )


@pytest.fixture
def secure_kafka(private_kafka, tmp_path):
    """A broker that takes the login game:right over TLS, and its certificate."""
    key, certificate, both = (tmp_path / name for name in ("key", "certificate", "both"))
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=kafka -addext"
    files = ["-keyout", key, "-out", certificate]
    subprocess.run([*request.split(), "subjectAltName=IP:127.0.0.1", *files], check=True)
    both.write_text(key.read_text() + certificate.read_text())
    login = 'org.apache.kafka.common.security.plain.PlainLoginModule required user_game="right";'
    properties = {
        "ssl.keystore.type": "PEM",
        "ssl.keystore.location": str(both),
        "sasl.enabled.mechanisms": "PLAIN",
        "listener.name.sasl_ssl.plain.sasl.jaas.config": login,
    }
    return private_kafka(properties, secure_protocol="SASL_SSL"), certificate
