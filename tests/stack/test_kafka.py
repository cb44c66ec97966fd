import asyncio
import subprocess

import pytest
from aiokafka import AIOKafkaConsumer, AIOKafkaProducer
from aiokafka.admin import AIOKafkaAdminClient, NewTopic
from aiokafka.errors import KafkaError
from aiokafka.helpers import create_ssl_context


async def create(bootstrap, topic):
    admin = AIOKafkaAdminClient(bootstrap_servers=bootstrap)
    await admin.start()
    await admin.create_topics([NewTopic(topic, 2, 1)])
    await admin.close()


async def produce(bootstrap, topic, values, **options):
    async with AIOKafkaProducer(bootstrap_servers=bootstrap, **options) as producer:
        for value in values:
            await producer.send_and_wait(topic, value, key=b"one player")


async def consume_and_commit(bootstrap, topic, count):
    options = {"group_id": topic, "enable_auto_commit": False, "auto_offset_reset": "earliest"}
    async with AIOKafkaConsumer(topic, bootstrap_servers=bootstrap, **options) as consumer:
        values = [(await consumer.getone()).value for _ in range(count)]
        await consumer.commit()
    return values


def run(call):
    return asyncio.run(asyncio.wait_for(call, 120))


def test_a_group_goes_on_from_its_commit(kafka):
    run(create(kafka, "commits"))
    run(produce(kafka, "commits", [b"1", b"2", b"3"], enable_idempotence=True))

    assert run(consume_and_commit(kafka, "commits", 2)) == [b"1", b"2"]
    assert run(consume_and_commit(kafka, "commits", 1)) == [b"3"]


def test_a_private_broker_takes_passwords_over_tls(private_kafka, tmp_path):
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
    broker = private_kafka(properties, secure_protocol="SASL_SSL")

    def send_with(password):
        options = {
            "security_protocol": "SASL_SSL",
            "ssl_context": create_ssl_context(cafile=certificate),
            "sasl_plain_username": "game",
            "sasl_plain_password": password,
        }
        run(produce(broker.secure_address, "secure", [password.encode()], **options))

    with pytest.raises(KafkaError):
        send_with("wrong")
    send_with("right")

    assert run(consume_and_commit(broker.address, "secure", 1)) == [b"right"]
