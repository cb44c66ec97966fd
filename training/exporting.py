"""What exporting any model involves."""

import hashlib
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec
import onnx

from chatwarden.files import replacing
from chatwarden.scoring import model_folder

from .data.catalogue import catalogue
from .run_folder import Plan

_OWN_SOURCES = {
    "written": "model-written and model-labelled for chatwarden | MIT",
    "english": "model-written English game chat, for its words in German chat | MIT",
    "pairs": "model-written pairs of abuse and a harmless twin | MIT",
    "generated": "made by a seeded generator from the lexicon and the dictionary | MIT",
    "dictionary": "SCOWL's words and proper names (Kevin Atkinson) | SCOWL's own, permissive",
    "own": "the file given with `--csv` | its owner's",
}


@contextmanager
def staged(destination: Path) -> Iterator[Path]:
    """Yield a folder to build in, so that a failed export leaves the old model working."""
    with tempfile.TemporaryDirectory() as scratch:
        yield Path(scratch)
        for file in sorted(Path(scratch).iterdir(), key=lambda f: f.name == model_folder.MANIFEST):
            with replacing(destination / file.name) as partial:
                shutil.copyfile(file, partial)


def save_graph(graph: onnx.ModelProto, path: Path) -> None:
    # The exporter's notes hold stack traces, with the paths of this machine.
    parts: list[Any] = [graph, graph.graph, *graph.graph.node, *graph.graph.value_info]
    for part in parts:
        part.ClearField("metadata_props")
        part.ClearField("doc_string")
    onnx.save(graph, path)


def write_manifest(
    folder: Path, manifest_type: type[model_folder.Manifest], plan: Plan, **fields: Any
) -> None:
    """The version is a digest of everything that decides a score."""
    weights = sorted(file for file in folder.iterdir() if file.name != model_folder.MANIFEST)
    sums = {file.name: model_folder.checksum(file) for file in weights}
    digest = hashlib.sha256(msgspec.json.encode([sums, fields])).hexdigest()
    version = f"{plan.kind}-{digest[:8]}"
    manifest = manifest_type(model_folder.FORMAT, version, plan.recipe, sums, **fields)
    content = msgspec.json.format(msgspec.json.encode(manifest))
    (folder / model_folder.MANIFEST).write_bytes(content + b"\n")


def write_card(folder: Path, template: str, plan: Plan, **fields: object) -> None:
    rows = [
        f"| `{name}` | {_credit_and_licence(name)} | {count:,} |"
        for name, count in plan.rows_by_source.items()
        if count
    ]
    header = ["| source | what | licence | distinct rows used |", "| --- | --- | --- | --- |"]
    version = model_folder.read_manifest(folder, model_folder.Manifest).version
    card = template.format(version=version, sources="\n".join(header + rows), **fields)
    (folder / model_folder.CARD).write_text(card, encoding="utf-8")


def _credit_and_licence(name: str) -> str:
    if name in _OWN_SOURCES:
        return _OWN_SOURCES[name]
    return f"{catalogue()[name].credit} | {catalogue()[name].licence}"
