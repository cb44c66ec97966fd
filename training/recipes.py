"""A recipe's defaults, changed by a file and then by flags."""

from pathlib import Path
from typing import Annotated, TypeVar

import msgspec

from chatwarden.toml_file import read_toml, suggest

from .errors import TrainingError

Recipe = TypeVar("Recipe", bound=msgspec.Struct)
Count = Annotated[int, msgspec.Meta(ge=1)]
Share = Annotated[float, msgspec.Meta(ge=0, le=1)]


def load_recipe(
    recipe_type: type[Recipe], file: Path | None, without: list[str], **flags: object
) -> Recipe:
    values = msgspec.to_builtins(recipe_type())
    known_sources = list(values["sources"])
    if file:
        values |= read_toml(file, TrainingError)
    values |= {name: value for name, value in flags.items() if value is not None}
    try:
        recipe = msgspec.convert(values, recipe_type)
    except msgspec.ValidationError as error:
        cause = str(error).replace("$.", "")
        raise TrainingError(f"The recipe is wrong: {cause}. See docs/training.md.") from None
    for name in *values["sources"], *without:
        if name not in known_sources:
            raise TrainingError(f"No source is called {name}. {suggest(name, known_sources)}")
    kept = {name: rate for name, rate in values["sources"].items() if name not in without}
    if not any(kept.values()):
        raise TrainingError("Every source is left out. Keep at least one.")
    return msgspec.structs.replace(recipe, sources={name: float(kept[name]) for name in kept})
