"""Real chat to measure on."""

import random
from pathlib import Path

from chatwarden.training.data.catalogue import read_rows


def distinct(data_dir: Path, file: str, column: str, delimiter: str = ",") -> list[str]:
    rows = read_rows(data_dir, file, delimiter)
    texts = sorted({row[column].replace(" [SEPA]", "") for row in rows})
    random.Random(0).shuffle(texts)
    return texts
