"""Garbage collection for the commands that judge many events. A library must not touch it."""

import gc

_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def collect_rarely() -> None:
    """Call it once the models are loaded, so that no collection walks them again."""
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
