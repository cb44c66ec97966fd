"""No Docker engine is needed, so nothing here builds or runs an image."""

import json
import re
import subprocess
import tomllib

import pytest

from services.installing import CHECKOUT, program

SECRETS = {"REDIS_PASSWORD": "the-password", "CHATWARDEN_STORE_KEY": "the-key"}


def is_version_2_or_later(compose):
    version = subprocess.run([compose, "version", "--short"], capture_output=True, text=True)
    return version.returncode == 0 and not version.stdout.startswith("1.")


def install_compose():
    return program("docker-compose", "docker-compose", is_version_2_or_later)


@pytest.fixture
def config(require, write):
    require(install_compose)
    # An empty file keeps a developer's own `.env` out.
    compose = [install_compose(), "--file", "docker-compose.yml", "--env-file", write("empty", "")]

    def run(*options, env=SECRETS):
        command = [*compose, *options, "config", "--format", "json"]
        return subprocess.run(command, cwd=CHECKOUT, env=env, capture_output=True, text=True)

    return run


@pytest.mark.parametrize(
    ("options", "triton"), [((), "triton"), (("--profile", "gpu"), "triton-gpu")]
)
def test_each_profile_is_one_checked_stack_on_loopback(config, options, triton):
    result = config(*options)
    assert result.returncode == 0, result.stderr
    services = json.loads(result.stdout)["services"]
    stages = re.findall(r"^FROM .* AS (.*)", (CHECKOUT / "Dockerfile").read_text(), re.MULTILINE)

    assert set(services) == {"kafka", "redis", triton, "worker"}
    for service in services.values():
        assert {port["host_ip"] for port in service["ports"]} == {"127.0.0.1"}
        assert service["healthcheck"]["test"]
        assert "image" in service or service["build"]["target"] in stages
    assert services[triton]["networks"]["default"]["aliases"] == ["triton"]
    assert services["redis"]["command"][-2:] == ["--requirepass", "the-password"]
    assert ":the-password@" in services["worker"]["environment"]["CHATWARDEN_STORE"]


def test_the_bot_joins_the_stack_with_the_workers_settings(config):
    result = config("--profile", "cpu", "--profile", "bot", env=SECRETS | {"DISCORD_TOKEN": "t"})
    services = json.loads(result.stdout)["services"]

    assert set(services) == {"kafka", "redis", "triton", "worker", "bot"}
    assert services["bot"]["environment"] == services["worker"]["environment"] | {
        "DISCORD_TOKEN": "t"
    }


def test_the_api_joins_the_stack_and_never_prints_a_key_into_its_log(config):
    result = config("--profile", "cpu", "--profile", "api")
    services = json.loads(result.stdout)["services"]
    api = services["api"]
    command = [part.replace("$$", "$") for part in api["entrypoint"]]

    keyless = subprocess.run(command, env={"CHATWARDEN_API_KEY": "k"}, capture_output=True)

    assert api["environment"].items() >= services["worker"]["environment"].items()
    assert [port["host_ip"] for port in api["ports"]] == ["127.0.0.1"]
    assert b"CHATWARDEN_MODERATOR_KEYS: put them in .env" in keyless.stderr


@pytest.mark.parametrize("secret", SECRETS)
def test_no_secret_has_a_default(config, secret):
    result = config(env=SECRETS | {secret: ""})

    assert result.returncode != 0
    assert secret in result.stderr
    assert "openssl rand" in result.stderr


def test_the_build_context_holds_every_part_of_the_package():
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())
    parts = project["tool"]["setuptools"]["package-dir"].values()

    assert {f"!{part}" for part in parts} <= set((CHECKOUT / ".dockerignore").read_text().split())
