"""Read ordinary ROS parameter files."""

import reprlib
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import yaml

from msoinn_ros.errors import MsoinnError
from msoinn_ros.parameters import unknown

EVERY_NODE = "*"
_LARGEST_FILE = 1_000_000  # bytes


def shipped_folder() -> Path:
    """Return the config folder, in a checkout, a pip installation or a colcon workspace."""
    return next(
        folder
        for parent in Path(__file__).resolve().parents
        for folder in (parent / "config", parent / "share" / "msoinn_ros" / "config")
        if (folder / "paper.yaml").exists()
    )


def locate(name: str | Path) -> Path:
    """Return the file at `name`, or the shipped one that it names, as `ur5e` does."""
    path = Path(name).expanduser()
    if path.exists():
        return path
    if len(path.parts) != 1:
        raise MsoinnError(f"there is no file {path}")
    shipped = {file.stem: file for file in shipped_folder().glob("*.yaml")}
    if (stem := path.name.removesuffix(".yaml")) not in shipped:
        raise MsoinnError(f"there is no file or shipped configuration {unknown(stem, shipped)}")
    return shipped[stem]


def read_yaml(path: Path) -> Any:
    try:
        if path.stat().st_size > _LARGEST_FILE:
            raise MsoinnError(f"{path} is over {_LARGEST_FILE:,} bytes")
        with path.open("rb") as file:
            return yaml.load(file, _Loader)
    except OSError as error:
        raise MsoinnError(f"cannot read {path}: {error.strerror}") from error
    except (yaml.YAMLError, RecursionError) as error:
        raise MsoinnError(f"{path} is not valid YAML: {error}") from error


def read_sections(path: Path, namespace: str) -> list[tuple[str, dict[str, Any]]]:
    """Return (node name or `EVERY_NODE`, parameters) for the sections that apply in `namespace`.

    A section that names no namespace applies in all of them.
    """
    sections = list(_walk(path, (), read_yaml(path)))
    kept = [
        (EVERY_NODE if keys[-1] in ("*", "**") else keys[-1], values)
        for keys, values in sections
        if _covers(keys[:-1], namespace)
    ]
    if not kept:
        raise MsoinnError(f"no section of {path} applies in the namespace /{namespace.strip('/')}")
    return kept


def _covers(keys: tuple[str, ...], namespace: str) -> bool:
    return not keys or fnmatchcase(namespace.strip("/"), "/".join(keys))


def _walk(
    path: Path, keys: tuple[str, ...], tree: Any
) -> Iterator[tuple[tuple[str, ...], dict[str, Any]]]:
    if not isinstance(tree, dict) or len(keys) > 20:
        raise MsoinnError(
            f"{path}: found {reprlib.repr(tree) if tree else 'nothing'} at "
            f"{'.'.join(keys) or 'the top'}; "
            "write the node's name, then ros__parameters (two underscores), then the parameters"
        )
    for key, branch in tree.items():
        if branch is None and key != "ros__parameters" and not keys:
            continue
        if key == "ros__parameters" and keys and isinstance(branch or {}, dict):
            yield keys, {str(name): value for name, value in (branch or {}).items()}
        else:
            yield from _walk(path, (*keys, *filter(None, str(key).split("/"))), branch)


class _Loader(yaml.SafeLoader):
    """Refuses a repeated key, which would silently discard the first one's values."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                problem = f"{key.value} appears twice; merge the two"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)
