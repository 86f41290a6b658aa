"""Read format 1, a NumPy archive of whole networks, as today's memory with its undo step."""

import io
import json
import zipfile
from collections.abc import Mapping
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np

from msoinn_ros.association.links import State
from msoinn_ros.association.matches import Radii
from msoinn_ros.clustering import MSoinn
from msoinn_ros.errors import MsoinnError
from msoinn_ros.joint_space import SAME_ANGLE
from msoinn_ros.layout import POSE, Layout
from msoinn_ros.memory import memory as tables
from msoinn_ros.memory.contents import MAP, Entry, HistoryItem, Network
from msoinn_ros.memory.entries import copy_of
from msoinn_ros.memory.linking import link_most_frequent
from msoinn_ros.memory.memory import Memory, count_key
from msoinn_ros.memory.names import default_name
from msoinn_ros.memory.nodes import take_apart
from msoinn_ros.records import pack

FILES = MAIN, SPARE = "memory.npz", "spare.npz"

_DAMAGE = (zipfile.BadZipFile, EOFError, LookupError, TypeError, ValueError, RuntimeError)
_NODE_RADIUS, _RADII = 0.25, (0.3, 0.55, 0.1)  # the defaults of its time; it stored only the first


def load(folder: Path) -> Memory:
    main, spare = folder / MAIN, folder / SPARE
    advice = f"; to go on from the last good copy, copy {spare} over it" if spare.exists() else ""
    try:
        with zipfile.ZipFile(io.BytesIO(main.read_bytes())) as archive:
            arrays = {
                name.removesuffix(".npy"): np.load(io.BytesIO(archive.read(name)))
                for name in archive.namelist()
            }
        header = json.loads(arrays["header"].tobytes())
        if header["version"] == 1:
            return _with_undo_step({n: _convert(n, header, arrays) for n in header["snapshots"]})
    except FileNotFoundError:
        raise MsoinnError(f"there is no memory at {main}{advice}") from None
    except OSError as error:
        raise MsoinnError(f"cannot read {main}: {error.strerror}") from error
    except _DAMAGE as error:
        raise MsoinnError(f"{main} is damaged ({error}){advice}") from error
    raise MsoinnError(f"cannot open {main}: its format is version {header['version']}, not 1")


def _convert(snapshot: str, header: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> Memory:
    """An entry is named after its cluster. So is its id, counted on from modality to modality."""
    next_ids, described = header["next_ids"], header["snapshots"]["current"]
    cues = sorted(
        next_ids.keys() - {POSE},
        key=lambda m: (m != "camera", bool(m in described and described[m]["layout"]["names"]), m),
    )
    firsts = [0, *accumulate(next_ids[modality] for modality in cues)]
    memory = Memory({tables.NEXT_ENTRY: firsts[-1]})
    for modality, description in header["snapshots"][snapshot].items():
        prefix = f"{snapshot}/networks/{modality}/"
        state = {key.removeprefix(prefix): a for key, a in arrays.items() if key.startswith(prefix)}
        first = 0 if modality == POSE else firsts[cues.index(modality)]
        _add_network(memory, modality, description, state, first, next_ids[modality])

    modalities, order = sorted(next_ids), [*cues, POSE].index
    jpegs = io.BytesIO(arrays[f"{snapshot}/picture_data"].tobytes())
    for modality, node, size in arrays[f"{snapshot}/picture_index"].tolist():
        memory.put((tables.PICTURES, modalities[modality], node), jpegs.read(size))
    for a, i, b, j, count in arrays[f"{snapshot}/links"].tolist():
        ends = sorted([(modalities[a], i), (modalities[b], j)], key=lambda end: order(end[0]))
        memory.put(count_key(*ends), count)
    is_taught = all(network.algorithm == "lifelong" for network in memory.networks.values())
    link_most_frequent(memory, is_taught)
    if is_taught:  # those were the inputs of lessons, and no showings that were observed
        memory.apply({key: None for key in memory.rows if key[0] == tables.COUNTS})
    return memory


def _add_network(
    memory: Memory,
    modality: str,
    description: Mapping[str, Any],
    state: Mapping[str, np.ndarray],
    first_entry: int,
    next_id: int,
) -> None:
    clusterer, is_paper = MSoinn.from_state(state), description["algorithm"] == "paper"
    fields: dict[str, Any] = {
        key: tuple(value) if isinstance(value, list) else value
        for key, value in description["layout"].items()
    }
    scale = float(state["tau"]) * state["patterns"].shape[1] ** 0.5 / _NODE_RADIUS or 1
    radii = (SAME_ANGLE, SAME_ANGLE, 0.0) if modality == POSE else [scale * r for r in _RADII]
    network = Network(Layout(**fields), description["algorithm"], Radii(*radii))
    network, nodes = take_apart(clusterer, network)
    memory.put((tables.NETWORKS, modality), replace(network, next_node=next_id, pinned=True))
    for node, is_taught in zip(nodes, clusterer.taught.tolist(), strict=True):
        if modality == POSE:
            cluster = node.cluster if is_taught or is_paper else MAP
        elif is_taught or is_paper:
            cluster, name = first_entry + node.cluster, default_name(modality, node.cluster)
            entry = Entry(cluster, modality, name, State.SEEN if is_paper else State.TAUGHT, 1)
            memory.put((tables.ENTRIES, cluster), entry)
        else:  # a stray frame, which recalled nothing and was waiting for the clean-up
            continue
        memory.put((tables.NODES, modality, node.id), replace(node, cluster=cluster))


def _with_undo_step(snapshots: Mapping[str, Memory]) -> Memory:
    memory = snapshots["current"]
    if (previous := snapshots.get("previous")) is not None:
        now = {number: pack(copy_of(memory, number)) for number in memory.entries}
        copies = [copy_of(previous, number) for number in sorted(previous.entries)]
        before = tuple(copy for copy in copies if pack(copy) != now.get(copy.entry.id))
        added = tuple(sorted(memory.entries.keys() - previous.entries.keys()))
        item = HistoryItem(0, "the last change made in format 1", None, added, before)
        memory.put((tables.HISTORY, 0), item)
    return memory
