import asyncio
import logging
import os
import re
import subprocess
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from aiokafka import AIOKafkaConsumer, TopicPartition

from .errors import ServiceError
from .installing import installed, program, run_installer
from .server import HOST, Server

_POM = Path(__file__).with_name("kafka-pom.xml")
_OLDEST_JAVA = 17
# Any id will do for a cluster of one node.
_CLUSTER_ID = "Y2hhdHdhcmRlbi1sb2NhbA"
# The optimising compiler would take a core from the worker for the first minutes.
_SMALL_JVM = ("-Xmx512m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1")
_SINGLE_NODE = {
    "process.roles": "broker,controller",
    "node.id": "1",
    "controller.listener.names": "CONTROLLER",
    "inter.broker.listener.name": "PLAINTEXT",
    "offsets.topic.replication.factor": "1",
    "offsets.topic.num.partitions": "1",
    "transaction.state.log.replication.factor": "1",
    "transaction.state.log.min.isr": "1",
    "share.coordinator.state.topic.replication.factor": "1",
    "share.coordinator.state.topic.min.isr": "1",
    # Groups form at once, and notice a crash within a second if a client asks for that.
    "group.initial.rebalance.delay.ms": "0",
    "group.min.session.timeout.ms": "1000",
    # A broker that was killed waits this long to take its own place again.
    "broker.session.timeout.ms": "4000",
    "broker.heartbeat.interval.ms": "500",
}


class Kafka(Server):
    """One KRaft node. `properties` add to its `server.properties`, or override them.

    With `secure_protocol`, such as `SASL_SSL`, a second listener of that name and protocol
    opens at `secure_address`.
    """

    port_names = ("client", "controller", "secure")

    def __init__(
        self,
        folder: Path,
        properties: Mapping[str, str] | None = None,
        *,
        secure_protocol: str | None = None,
    ) -> None:
        super().__init__(folder)
        self._extra_properties = properties or {}
        self._secure_protocol = secure_protocol

    @property
    def secure_address(self) -> str:
        return f"{HOST}:{self.ports['secure']}"

    @classmethod
    def install(cls) -> Path:
        _java()
        return installed("kafka", _POM.read_text(), _download_jars)

    def _properties(self) -> dict[str, str]:
        controller = f"{HOST}:{self.ports['controller']}"
        listeners = f"PLAINTEXT://{self.address},CONTROLLER://{controller}"
        protocols = "PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT"
        if secure := self._secure_protocol:
            listeners += f",{secure}://{self.secure_address}"
            protocols += f",{secure}:{secure}"
        return {
            **_SINGLE_NODE,
            "listeners": listeners,
            "advertised.listeners": listeners,
            "listener.security.protocol.map": protocols,
            # A static quorum is not written into the data, so the data outlives a change of port.
            "controller.quorum.voters": f"1@{controller}",
            "log.dirs": "data",
            **self._extra_properties,
        }

    def _prepare(self) -> Sequence[str | Path]:
        config = self.folder / "server.properties"
        lines = (
            f"{name}={value}".replace("\n", r"\n") for name, value in self._properties().items()
        )
        config.write_text("\n".join(lines) + "\n")
        java = [str(_java()), *_SMALL_JVM, "-cp", f"{self.install()}/*"]
        if not (self.folder / "data" / "meta.properties").exists():
            tool = ["kafka.tools.StorageTool", "format", f"--cluster-id={_CLUSTER_ID}"]
            with self.log.open("a") as log:
                command = [*java, *tool, f"--config={config}"]
                if subprocess.run(command, cwd=self.folder, stdout=log, stderr=log).returncode:
                    raise ServiceError(f"Kafka refuses its properties. Read {self.log}.")
        return [*java, "-Dlog4j2.level=INFO", "kafka.Kafka", config]

    def _probe(self) -> None:
        # Failures are expected while the broker starts, and aiokafka logs each as an error.
        log = logging.getLogger("aiokafka")
        level = log.level
        log.setLevel(logging.CRITICAL)
        try:
            asyncio.run(asyncio.wait_for(self._ask_for_an_offset(), 10))
        finally:
            log.setLevel(level)

    async def _ask_for_an_offset(self) -> None:
        """The answer needs the broker, the controller and a writable topic: that of offsets."""
        consumer = AIOKafkaConsumer(bootstrap_servers=self.address, group_id="ready")
        try:
            await consumer.start()
            await consumer.committed(TopicPartition("ready", 0))
        finally:
            await consumer.stop()


@cache
def _java() -> Path:
    return program("java", f"openjdk>={_OLDEST_JAVA},<22", _is_recent_java)


def _is_recent_java(java: Path) -> bool:
    banner = subprocess.run([java, "-version"], capture_output=True, text=True).stderr
    version = re.search(r'version "(\d+)', banner)
    return version is not None and int(version[1]) >= _OLDEST_JAVA


def _download_jars(folder: Path) -> None:
    run_installer(
        "kafka",
        *(program("mvn", "maven"), "--batch-mode", "--file", _POM),
        *("dependency:copy-dependencies", f"-DoutputDirectory={folder}"),
        env={"JAVA_HOME": str(_java().resolve().parent.parent), **os.environ},
    )
