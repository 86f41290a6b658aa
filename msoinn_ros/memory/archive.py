"""A memory without its history as one ZIP file, to keep or to give to another robot."""

import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import numpy as np

from msoinn_ros.association.counts import NOBODY
from msoinn_ros.clustering.settings import LARGEST_VALUE
from msoinn_ros.errors import MsoinnError
from msoinn_ros.layout import POSE
from msoinn_ros.memory import memory as tables
from msoinn_ros.memory.contents import LONGEST_DWELL, MOST_STEPS, Entry, Network, Node
from msoinn_ros.memory.database import VERSION
from msoinn_ros.memory.memory import Memory
from msoinn_ros.memory.names import checked_name
from msoinn_ros.records import pack, unpack

LARGEST_ARCHIVE = 1_000_000_000  # bytes, unpacked
_CONTENTS = "memory.json"
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    RuntimeError,
    ValueError,
    LookupError,
    TypeError,
)


@dataclass(frozen=True)
class _Contents:
    version: int
    next_entry: int
    networks: Mapping[str, Network]
    entries: tuple[Entry, ...]
    nodes: Mapping[str, tuple[Node, ...]]
    counts: tuple[tuple[str, int, str, int, int], ...]


def write_archive(memory: Memory, path: Path) -> None:
    """Write the file. If that fails, one that was there is left as it was."""
    contents = _Contents(
        VERSION,
        memory.rows.get(tables.NEXT_ENTRY, 0),
        dict(sorted(memory.networks.items())),
        tuple(entry for _, entry in sorted(memory.entries.items())),
        {
            m: tuple(memory.nodes[m][n] for n in sorted(memory.nodes[m]))
            for m in sorted(memory.networks)
        },
        tuple(sorted((*key[1:], n) for key, n in memory.rows.items() if key[0] == tables.COUNTS)),
    )
    draft = path.with_name(f"{path.name}.new")
    try:
        with zipfile.ZipFile(draft, "w") as archive:
            archive.writestr(zipfile.ZipInfo(_CONTENTS), pack(contents), zipfile.ZIP_DEFLATED, 1)
            for key in sorted(key for key in memory.rows if key[0] == tables.PICTURES):
                archive.writestr(zipfile.ZipInfo(_picture_name(*key[1:])), memory.rows[key])
        draft.replace(path)
    except OSError as error:
        raise MsoinnError(f"cannot write {path}: {error.strerror}") from error
    finally:
        draft.unlink(missing_ok=True)


def read_archive(path: Path, name: str = "") -> Memory:
    """Return the memory in an export, also if it has been unpacked and zipped again in a folder.

    Errors call it `name`, if that is given.
    """
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(item.file_size for item in archive.infolist()) > LARGEST_ARCHIVE:
                raise MsoinnError(f"it unpacks to over {LARGEST_ARCHIVE:,} bytes")
            return _read(archive)
    except OSError as error:
        raise MsoinnError(f"cannot read {name or path}: {error.strerror or error}") from error
    except _DAMAGE as error:
        raise MsoinnError(f"cannot import {name or path}: {error}") from error


def check_archive(path: Path, name: str) -> None:
    """Raise what `read_archive` would, and keep nothing."""
    read_archive(path, name)


def _read(archive: zipfile.ZipFile) -> Memory:
    names = {PurePosixPath(name) for name in archive.namelist()}
    found = [name for name in names if name.name == _CONTENTS]
    if len(found) != 1:
        raise MsoinnError("it was not written by `msoinn memory export`")
    text = archive.read(str(found[0]))
    if (version := json.loads(text)["version"]) != VERSION:
        raise MsoinnError(f"its format is version {version}, and this release reads {VERSION}")
    contents: _Contents = unpack(text, _Contents)
    memory = Memory({tables.NEXT_ENTRY: contents.next_entry})
    memory.apply({(tables.NETWORKS, name): network for name, network in contents.networks.items()})
    memory.apply({(tables.ENTRIES, entry.id): entry for entry in contents.entries})
    memory.apply({(tables.COUNTS, *key): count for *key, count in contents.counts})
    for modality, nodes in contents.nodes.items():
        for node in nodes:
            memory.put((tables.NODES, modality, node.id), node)
            if (picture := found[0].parent / _picture_name(modality, node.id)) in names:
                memory.put((tables.PICTURES, modality, node.id), archive.read(str(picture)))
    _check_nodes(memory)
    _check_entries(memory)
    return memory


def _picture_name(modality: str, node: int) -> str:
    return f"pictures/{modality}/{node}.jpg"


def _check_nodes(memory: Memory) -> None:
    for modality, table in list(memory.nodes.items()):
        network = memory.networks.get(modality)
        _require(network, f"{modality} has no network")
        for node in table.values() if network else ():
            assert network
            size = len(network.layout.names) or len(next(iter(table.values())).pattern)
            is_sound = node.pattern.shape == (size,) and node.pattern.dtype == float
            is_sound = is_sound and bool(np.all(np.abs(node.pattern) <= LARGEST_VALUE))
            is_sound &= 0 <= node.id < network.next_node <= LARGEST_VALUE and node.error >= 0
            is_sound &= 0 <= node.last_win <= network.inputs <= LARGEST_VALUE and node.signals > 0
            is_sound &= all(a < node.id and min(rest) >= 0 for a, *rest in node.edges)
            owner = memory.entries.get(node.cluster)
            is_sound &= modality == POSE or bool(owner and owner.modality == modality)
            _require(is_sound, f"node {node.id} of {modality} is not sound")
    for key in (key for key in memory.rows if key[0] == tables.COUNTS):
        are_there = (
            n == NOBODY or (tables.NODES, m, n) in memory.rows for m, n in (key[1:3], key[3:])
        )
        _require(all(are_there) and 0 < memory.rows[key] <= LARGEST_VALUE, "a count is not sound")


def _check_entries(memory: Memory) -> None:
    for entry in memory.entries.values():
        name = checked_name(entry.name)
        _require(name == entry.name, f"the name {entry.name!r} has stray spaces")
        is_there = entry.modality != POSE and entry.id in memory.nodes[entry.modality].clusters
        is_there &= 0 <= entry.id < memory.rows[tables.NEXT_ENTRY] <= LARGEST_VALUE
        _require(is_there, f"{name} has no nodes, or a wrong id")
        for target, link in entry.links.items():
            size = len(memory.networks[target].layout.names) if target == POSE else 0
            most = MOST_STEPS if target == POSE else 1
            _require(1 <= len(link.steps) <= most, f"{name} has {len(link.steps)} steps")
            for step in link.steps:
                is_sound = len(step.values) == size and np.all(np.abs(step.values) <= LARGEST_VALUE)
                is_there = memory.cluster(target, step.node) is not None
                _require(
                    is_sound and is_there and 0 <= step.dwell <= LONGEST_DWELL,
                    f"a step of {name} is not sound",
                )


def _require(condition: object, fault: str) -> None:
    if not condition:
        raise MsoinnError(fault)
