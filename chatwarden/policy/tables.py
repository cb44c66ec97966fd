"""Checks a table of a policy file."""

from collections.abc import Collection
from typing import Any

from ..errors import PolicyError
from ..toml_file import suggest


def table(
    value: object, at: str, keys: Collection[str] | None = None, top_keys: Collection[str] = ()
) -> dict[str, Any]:
    """One of the `top_keys` was meant for the top level, and fell under a [table] above it."""
    if not isinstance(value, dict):
        raise PolicyError(f"{at[:-1]} must be a table. Write [{at[:-1]}] with its keys below.")
    for key in value:
        if keys is not None and key not in keys:
            hint = "Move it above the first [table]." if key in top_keys else suggest(key, keys)
            raise PolicyError(f"{at}{key} is not a known key. {hint}")
    return value
