"""Settings come from flags, then the environment, then `chatwarden.toml`."""

import os
from pathlib import Path

import msgspec
from platformdirs import user_data_path

from .errors import SettingsError
from .scoring.model_folder import SHIPPED_CHAT_MODEL, SHIPPED_GERMAN_MODEL, SHIPPED_NAME_MODEL
from .toml_file import read_toml, suggest

SETTINGS_FILE = Path("chatwarden.toml")
# Of a topic that has to be made.
PARTITIONS = 6
MODEL_SETTINGS = ("chat_model", "name_model", "german_model")


class Settings(msgspec.Struct, frozen=True):
    # A preset's name or a file.
    policy: str = "standard"
    # The gRPC address of a Triton that scores in place of this process.
    triton: str | None = None
    # Folders that `chatwarden export` wrote.
    chat_model: str = str(SHIPPED_CHAT_MODEL)
    name_model: str = str(SHIPPED_NAME_MODEL)
    german_model: str = str(SHIPPED_GERMAN_MODEL)
    # Bootstrap servers, parted by commas.
    kafka: str = ""
    kafka_group: str = "chatwarden"
    kafka_protocol: str = ""
    kafka_mechanism: str = "PLAIN"
    kafka_username: str = ""
    kafka_password: str = ""
    kafka_ca_file: str = ""
    kafka_cert_file: str = ""
    kafka_key_file: str = ""
    chat_topic: str = "chat-events"
    name_topic: str = "club-names"
    verdict_topic: str = "verdicts"
    decision_topic: str = "decisions"
    dead_letter_topic: str = "dead-letters"
    # A file or a Redis URL.
    store: str = msgspec.field(
        default_factory=lambda: str(user_data_path("chatwarden") / "store.sqlite3")
    )
    store_key: str = ""
    retention_days: str = "30"
    # The game servers' keys, parted by commas.
    api_key: str = ""
    # NAME:KEY for each moderator, parted by commas.
    moderator_keys: str = ""
    # Other addresses for Discord, such as a proxy's.
    discord_api: str = ""
    discord_gateway: str = ""


def load_settings(**flags: str | os.PathLike[str] | None) -> Settings:
    names = Settings.__struct_fields__
    values = read_toml(SETTINGS_FILE, SettingsError) if SETTINGS_FILE.exists() else {}
    for name, value in values.items():
        if name not in names:
            raise SettingsError(f"{SETTINGS_FILE}: {name} is no setting. {suggest(name, names)}")
        if name == "retention_days":
            values[name] = str(value)
        elif not isinstance(value, str):
            raise SettingsError(f"{SETTINGS_FILE}: {name} must be text. Put it in quotes.")
    for name in names:
        if value := flags.get(name) or os.environ.get(f"CHATWARDEN_{name.upper()}"):
            values[name] = os.fspath(value)
    # A model named for this one run outranks a Triton that is set for every run.
    if any(map(flags.get, MODEL_SETTINGS)) and not flags.get("triton"):
        values.pop("triton", None)
    return Settings(**values)
