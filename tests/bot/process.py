"""`chatwarden` as an operator runs it, kept to the fake by its settings."""

import asyncio
import os
import sys
from contextlib import asynccontextmanager

EVERY_LOG_ON = (
    "-c",
    "import logging; logging.basicConfig(level=0); from chatwarden.cli import main; main()",
)


class Command:
    def __init__(self, process, log):
        self.process, self._log = process, log

    @property
    def output(self):
        return self._log.read_text("utf-8")


@asynccontextmanager
async def running_command(fake, folder, *arguments, env=None, entry=("-m", "chatwarden")):
    settings = {"CHATWARDEN_STORE": str(folder / "store.db"), **fake.environment, **(env or {})}
    log = folder / f"{arguments[0]}.log"
    with log.open("wb") as output:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, *entry, *arguments),
            env=os.environ | settings,
            cwd=folder,
            stdout=output,
            stderr=output,
        )
    try:
        yield Command(process, log)
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()
