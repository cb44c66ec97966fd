import asyncio
import json
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import redis
from aiokafka import AIOKafkaProducer
from aiokafka.admin import AIOKafkaAdminClient
from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType

from chatwarden.events import parse_event
from chatwarden.kafka import connected
from chatwarden.memory import RecordingWarden, Status, open_memory, temporary_memory
from tests.streaming import until

INSULT = "you are a useless idiot"


def test_the_stream_gives_the_librarys_verdicts(stream, triton, redis_url, warden):
    texts = ["gg", INSULT, "k", "y", "s", INSULT, INSULT, "ünï 🙂", "", "i want to kill myself"]
    events = [
        {"id": f"{who}{n}", "author": who, "text": text, "sent_at": f"2026-05-01T10:00:0{n}Z"}
        for n, text in enumerate(texts)
        for who in "abc"
    ]
    name = {"id": "club", "author": "d", "text": "H1tl3r"}
    stream.use(triton=triton, store=redis_url)
    stream.send(events)
    stream.send([name], "name")
    worker = stream.start()

    verdicts = stream.verdicts(len(events) + 1)

    with temporary_memory() as memory:
        parsed = map(parse_event, [*events, name | {"kind": "name"}])
        expected = RecordingWarden(memory, warden).check_events(parsed)
    assert {each["id"]: each for each in verdicts} == {
        each.id: json.loads(each.to_json()) for each in expected
    }
    assert [each["id"] for each in verdicts if each["author"] == "a"] == [
        f"a{n}" for n in range(10)
    ]
    until(lambda: worker.metric("verdicts_total") == len(verdicts))
    assert worker.metric('stage_seconds_count{stage="record"}') > 0
    assert "idiot" not in worker.log.read_text() + worker.get("/metrics")


def test_bad_records_become_dead_letters_and_stall_nothing(stream):
    bad = [
        *(None, b"", b"secret", b'["secret"]', b'{"text": "secret\xff"}', b"[" * 100_000),
        b'{"message": "secret"}',
        b'{"text": "secret", "kind": "secret"}',
        b'{"text": "secret", "sent_at": "secret"}',
        json.dumps({"text": "secret " * 5000}).encode(),
        json.dumps({"text": "secret", "id": "x" * 900_000}).encode(),
        json.dumps({"text": "secret", "more": "x" * 1_020_000}).encode(),
    ]
    good = b'{"text": "hello", "revision": 99999999999999999999999, "author": 7}'
    stream.send([*bad, good])
    worker = stream.start()

    (verdict,) = stream.verdicts(1)
    letters = stream.read("dead_letter", len(bad))

    topic, partition = letters[0]["topic"], letters[0]["partition"]
    assert verdict["id"] == f"{topic}-{partition}-{len(bad)}"
    assert sorted(letter["offset"] for letter in letters) == list(range(len(bad)))
    assert all(letter.keys() == {"topic", "partition", "offset", "cause"} for letter in letters)
    assert "secret" not in json.dumps(letters) + worker.log.read_text()
    until(lambda: stream.committed() == len(bad) + 1)


@pytest.mark.parametrize("codec", ["gzip", "snappy", "lz4", "zstd"])
def test_what_a_games_producer_compresses_is_read(stream, codec):
    stream.start().ready()

    async def produce():
        options = {"bootstrap_servers": stream.settings.kafka, "compression_type": codec}
        async with AIOKafkaProducer(**options) as producer:
            await producer.send_and_wait(stream.settings.chat_topic, b'{"text": "gg"}')

    asyncio.run(produce())
    assert stream.verdicts(1)[0]["action"] == "allow"


def test_it_makes_its_topics_with_a_short_retention(stream):
    stream.start("--partitions", 3).ready()

    async def describe(topic):
        client = AIOKafkaAdminClient(bootstrap_servers=stream.settings.kafka)
        async with connected(client, stream.settings) as admin:
            resource = ConfigResource(ConfigResourceType.TOPIC, topic, {"retention.ms": None})
            (configs,) = await admin.describe_configs([resource])
            (described,) = await admin.describe_topics([topic])
            return configs.resources[0][4][0][1], len(described["partitions"])

    assert asyncio.run(describe(stream.settings.chat_topic)) == ("86400000", 3)


def test_a_game_waits_for_a_name_as_the_manual_shows(stream, redis_url):
    manual = (Path(__file__).parents[2] / "docs" / "streaming.md").read_text()
    code = re.search(r"(?s)```python\n(.*?)```", manual)[1]
    exec(code.replace("club-names", stream.settings.name_topic), example := {})
    stream.use(store=redis_url)
    memory = open_memory(redis_url, key=stream.settings.store_key)
    never = {"thresholds": {"name": {"block": "never"}}}
    memory.communities.change("eu", lambda each: each.policy.update(never))

    def ask(request, name, community="eu", **options):
        async def call():
            async with (
                AIOKafkaProducer(bootstrap_servers=stream.settings.kafka) as producer,
                redis.asyncio.from_url(redis_url) as client,
            ):
                screen = example["screen_name"]
                return await screen(producer, client, community, "p-42", request, name, **options)

        return asyncio.run(call())

    stream.send([])
    assert ask("early", "Skull Crushers", seconds=0.1) == "review"
    stream.start().ready()
    with ThreadPoolExecutor() as pool:
        requests = (
            ["fine", "odd", "bad"],
            ["Skull Crushers", "H1tl3r", "H1tl3r"],
            ["eu", "eu", "us"],
        )
        assert list(pool.map(ask, *requests)) == ["allow", "review", "block"]

    (case,) = memory.cases.find("eu", Status.OPEN)
    memory.cases.overturn(case.id, "mod")
    (decision,) = stream.read("decision", 1)
    assert (decision["message"], decision["effects"][0]["type"]) == ("odd", "approve_name")

    # Asking again delivers the event again, which must not undo the decision.
    ask("odd", "H1tl3r")
    stream.read("verdict", 5)
    assert ask("odd", "H1tl3r") == "allow"
    with redis.from_url(redis_url) as client:
        assert 0 < client.ttl("chatwarden:answer:eu:fine") <= 86400


def test_it_logs_in_over_tls_and_names_a_wrong_login(stream_on, secure_kafka, cli):
    broker, certificate = secure_kafka
    stream = stream_on(broker.address)
    stream.use(kafka=broker.secure_address, kafka_ca_file=certificate, kafka_username="game")

    refused = cli("worker", env=stream.env | {"CHATWARDEN_KAFKA_PASSWORD": "wrong-password"})
    assert refused.returncode == 1
    assert "login and TLS settings" in refused.stderr.splitlines()[-1]
    assert "wrong-password" not in refused.stderr

    stream.use(kafka_password="right")
    stream.start().ready()
    stream.send([{"text": INSULT}])
    assert stream.verdicts(1)[0]["action"] == "hide"


@pytest.mark.parametrize(
    ("env", "message"),
    [
        ({}, "CHATWARDEN_KAFKA is missing"),
        ({"KAFKA": "kafka://127.0.0.1:1"}, "host:port"),
        ({"KAFKA": "127.0.0.1:1", "KAFKA_USERNAME": "game"}, "KAFKA_PASSWORD"),
        ({"KAFKA": "127.0.0.1:1", "KAFKA_PROTOCOL": "sasl-ssl"}, "Did you mean sasl_ssl"),
        ({"KAFKA": "127.0.0.1:1", "KAFKA_CA_FILE": "missing.pem"}, "Give PEM files"),
    ],
)
def test_bad_settings_are_named(cli, env, message):
    result = cli("worker", env={f"CHATWARDEN_{name}": value for name, value in env.items()})

    assert result.returncode == 1
    assert message in result.stderr.splitlines()[-1]
    assert "Traceback" not in result.stderr
