"""Read ROS parameter files as rcl does, without needing ROS."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import yaml
from yaml.constructor import SafeConstructor

from msoinn_ros.config.yaml_files import open_yaml
from msoinn_ros.errors import MsoinnError

_PARAMETERS = "ros__parameters"
_DEEPEST, _MOST_KEYS = 20, 100_000  # aliases can make a small file describe a huge tree


@dataclass(frozen=True)
class Section:
    """The parameters under one name, such as `arm_commander`, `/cell/**` or `/*/associator`.

    A value is the text of a scalar, a list of such texts, or None if it is empty or nested. What
    the text means is up to the parameter's declared type.
    """

    name: str
    values: dict[str, Any]

    @property
    def node(self) -> str:
        return self.name.rpartition("/")[2]

    @property
    def is_wild(self) -> bool:
        """Whether it is for all nodes of a namespace, and so for other packages' too."""
        return self.node in ("*", "**")

    def matches(self, namespace: str, node: str) -> bool:
        """Tell whether rcl gives it to a node. `*` stands for one name, and `**` for any number."""
        wildcards = {"*": r"/\w+", "**": r"(/\w+)*"}
        parts = (wildcards.get(part) or f"/{re.escape(part)}" for part in self.name.split("/"))
        return bool(
            re.fullmatch("".join(parts), f"/{namespace.strip('/')}/{node}".replace("//", "/"))
        )


def read_sections(path: Path) -> list[Section]:
    """Return a file's sections in the order in which they first appear. Repeated ones merge."""
    with open_yaml(path) as file:
        documents: list[Any] = list(yaml.compose_all(file, yaml.SafeLoader)) or [None]
        entries = (entry for document in documents for entry in _walk(path, (), document))
        found = list(islice(entries, _MOST_KEYS + 1))
    if len(found) > _MOST_KEYS:
        raise MsoinnError(f"{path} has over {_MOST_KEYS:,} keys")
    sections: dict[str, Section] = {}
    for name, values in filter(None, found):
        spelt = name.strip("/")
        sections.setdefault(name, Section(spelt, {})).values.update(values)
    return list(sections.values())


def _walk(
    path: Path, keys: tuple[str, ...], tree: yaml.Node | None
) -> Iterator[tuple[str, dict[str, Any]] | None]:
    """Yield each section's name and parameters, and None for every other key."""
    if keys and _is_empty(tree) and len(keys) == 1:
        return
    if not isinstance(tree, yaml.MappingNode) or len(keys) > _DEEPEST:
        raise MsoinnError(
            f"{path}: found {'nothing' if _is_empty(tree) else 'a value'} at "
            f"{'.'.join(keys) or 'the top'}; "
            f"write the node's name, then {_PARAMETERS} (two underscores), then the parameters"
        )
    for key, branch in _pairs(tree):
        yield None
        if key == _PARAMETERS and keys and (_is_empty(branch) or branch.id == "mapping"):
            name = re.sub("/+", "/", "/".join(keys))
            yield name, {name: _value(node) for name, node in _pairs(branch)}
        else:
            yield from _walk(path, (*keys, key), branch)


def _pairs(node: yaml.Node) -> list[tuple[str, Any]]:
    if not isinstance(node, yaml.MappingNode):
        return []
    SafeConstructor().flatten_mapping(node)
    return [(key.value if key.id == "scalar" else "?", value) for key, value in node.value]


def _is_empty(node: yaml.Node | None) -> bool:
    return node is None or (isinstance(node, yaml.ScalarNode) and not (node.value or node.style))


def _value(node: yaml.Node, in_list: bool = False) -> Any:
    if isinstance(node, yaml.SequenceNode) and not in_list:
        return [_value(item, in_list=True) for item in node.value]
    return node.value if isinstance(node, yaml.ScalarNode) and not _is_empty(node) else None
