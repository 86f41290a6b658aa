"""A memory as bytes: a NumPy .npz archive of plain arrays, described in docs/memory.md."""

import io
import json
import zipfile
from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from msoinn_ros.errors import MsoinnError
from msoinn_ros.layout import Layout
from msoinn_ros.pipeline.knowledge import Knowledge
from msoinn_ros.pipeline.memory import Memory

VERSION = 1
_DAMAGE = (zipfile.BadZipFile, OSError, EOFError, LookupError, TypeError, ValueError, RuntimeError)


class Damaged(MsoinnError):
    """The bytes are not a whole memory."""


def encode(memory: Memory) -> bytes:
    """Return the archive. Equal memories give equal bytes."""
    modalities = sorted(memory.next_ids)
    header: dict[str, Any] = {
        "version": VERSION,
        "next_ids": dict(memory.next_ids),
        "snapshots": {},
    }
    arrays: dict[str, np.ndarray] = {}
    for name, snapshot in (("current", memory), ("previous", memory.previous)):
        if snapshot:
            header["snapshots"][name] = {
                modality: {"algorithm": known.algorithm, "layout": asdict(known.layout)}
                for modality, known in snapshot.knowledge.items()
            }
            arrays |= {f"{name}/{key}": a for key, a in _flatten(snapshot, modalities).items()}
    arrays["header"] = np.frombuffer(json.dumps(header, sort_keys=True).encode(), np.uint8)

    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for key in sorted(arrays):
            with archive.open(zipfile.ZipInfo(f"{key}.npy"), "w") as entry:
                np.save(entry, arrays[key], allow_pickle=False)
    return buffer.getvalue()


def decode(data: bytes) -> Memory:
    """Raises `Damaged`, or `MsoinnError` for a format that this release does not know."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            arrays = {
                name.removesuffix(".npy"): np.load(io.BytesIO(archive.read(name)))
                for name in archive.namelist()
            }
        header = json.loads(arrays["header"].tobytes()) if "header" in arrays else None
        if header and header["version"] == VERSION:
            snapshots = {name: _restore(name, header, arrays) for name in header["snapshots"]}
            return replace(snapshots["current"], previous=snapshots.get("previous"))
    except _DAMAGE as error:
        raise Damaged(str(error)) from error
    if not header:
        raise MsoinnError("it is a NumPy archive, but no memory")
    raise MsoinnError(
        f"its format is version {header['version']}, and this release reads version {VERSION}"
    )


def _flatten(memory: Memory, modalities: list[str]) -> dict[str, np.ndarray]:
    number = modalities.index
    links = [(number(a), i, number(b), j, n) for ((a, i), (b, j)), n in memory.links.items()]
    pictures = sorted(memory.pictures.items())
    index = [(number(modality), node, len(jpeg)) for (modality, node), jpeg in pictures]
    return {
        "links": np.array(sorted(links), np.int64).reshape(-1, 5),
        "picture_index": np.array(index, np.int64).reshape(-1, 3),
        "picture_data": np.frombuffer(b"".join(jpeg for _, jpeg in pictures), np.uint8),
        **{
            f"networks/{modality}/{key}": array
            for modality, known in memory.knowledge.items()
            for key, array in known.state.items()
        },
    }


def _restore(name: str, header: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> Memory:
    modalities = sorted(header["next_ids"])
    knowledge = {}
    for modality, entry in header["snapshots"][name].items():
        prefix = f"{name}/networks/{modality}/"
        state = {key.removeprefix(prefix): a for key, a in arrays.items() if key.startswith(prefix)}
        layout: dict[str, Any] = {
            key: tuple(value) if isinstance(value, list) else value
            for key, value in entry["layout"].items()
        }
        knowledge[modality] = Knowledge(Layout(**layout), entry["algorithm"], state)
    links = {
        ((modalities[a], i), (modalities[b], j)): count
        for a, i, b, j, count in arrays[f"{name}/links"].tolist()
    }
    jpegs = io.BytesIO(arrays[f"{name}/picture_data"].tobytes())
    pictures = {
        (modalities[modality], node): jpegs.read(size)
        for modality, node, size in arrays[f"{name}/picture_index"].tolist()
    }
    memory = Memory(knowledge, links, pictures, header["next_ids"])
    _ = memory.associations  # opens every network and follows every link
    return memory
