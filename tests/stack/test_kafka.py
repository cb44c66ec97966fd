import asyncio

from aiokafka import AIOKafkaConsumer, AIOKafkaProducer
from aiokafka.admin import AIOKafkaAdminClient, NewTopic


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
