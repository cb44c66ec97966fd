"""A recipe's defaults, changed by a file and then by flags."""

from pathlib import Path
from typing import Annotated, TypeVar

import msgspec

from chatwarden.toml_file import read_toml, suggest

from .errors import TrainingError

Recipe = TypeVar("Recipe", bound=msgspec.Struct)
Count = Annotated[int, msgspec.Meta(ge=1)]
NgramBits = Annotated[int, msgspec.Meta(ge=8, le=24)]
Share = Annotated[float, msgspec.Meta(ge=0, le=1)]


class Changes:
    def __init__(self, file: Path | None, without: list[str], **flags: object) -> None:
        self._values = read_toml(file, TrainingError) if file else {}
        self._values |= {name: value for name, value in flags.items() if value is not None}
        self._without = without

    def applied_to(self, recipe: Recipe) -> Recipe:
        defaults = msgspec.to_builtins(recipe)
        try:
            changed = msgspec.convert(defaults | self._values, type(recipe))
        except msgspec.ValidationError as error:
            cause = str(error).replace("$.", "")
            raise TrainingError(f"The recipe is wrong: {cause}. See docs/training.md.") from None
        if "sources" not in defaults:
            return changed
        known, rates = defaults["sources"], msgspec.structs.asdict(changed)["sources"]
        for name in *rates, *self._without:
            if name not in known:
                raise TrainingError(f"No source is called {name}. {suggest(name, known)}")
        kept = {name: rate for name, rate in rates.items() if name not in self._without}
        return msgspec.structs.replace(changed, sources=kept)
