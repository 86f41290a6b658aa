"""Where a replay's topics and memory are, so that they are never those of a real arm."""

import re
from collections.abc import Sequence
from pathlib import Path

from msoinn_ros.config.configuration import (
    COMMANDER,
    LISTENER,
    Configuration,
    input_node,
)
from msoinn_ros.config.sources import SIM_TIME
from msoinn_ros.errors import MsoinnError
from msoinn_ros.memory.store import default_folder
from msoinn_ros.nodes.player import CLOCK, DESCRIPTION
from msoinn_ros.processes import MSOINN, QUIET, run_words

NAMESPACE = "replay"


def input_topic(modality: str) -> str:
    return f"inputs/{modality}"


def clock_topic(namespace: str) -> str:
    """Return what the nodes must use for /clock, which belongs to whoever else is running."""
    if not re.fullmatch(r"/?[A-Za-z_]\w*(/[A-Za-z_]\w*)*", namespace, re.ASCII):
        raise MsoinnError(f"a replay needs a namespace of its own, and {namespace!r} is not one")
    return f"/{namespace.strip('/')}/{CLOCK}"


def node_settings(configuration: Configuration, memory: Path | str | None) -> list[str]:
    """Return NODE.PARAMETER=VALUE settings that override a real arm's topics and memory."""
    associator = configuration.associator
    return [
        *(f"{input_node(m, associator)}.topic={input_topic(m)}" for m in associator.modalities),
        f"{LISTENER}.description_topic={DESCRIPTION}",
        f"associator.memory={memory or default_folder(NAMESPACE)}",
        f"associator.{SIM_TIME}=true",
    ]


def nodes_command(
    namespace: str,
    configuration: Configuration,
    files: Sequence[str],
    assignments: Sequence[str],
    memory: Path | None,
) -> list[str]:
    """Return the command that runs a replay's nodes in one process."""
    return [
        *MSOINN,
        *run_words(namespace, files, [*assignments, *node_settings(configuration, memory)]),
        *("--only", *(node for node in configuration.nodes if node != COMMANDER)),
        *QUIET,
        *("--remap", f"/clock:={clock_topic(namespace)}"),
    ]
