"""Find and read the YAML files that users write, and those that are shipped."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import yaml

from msoinn_ros.errors import MsoinnError
from msoinn_ros.parameters import unknown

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


@contextmanager
def open_yaml(path: Path) -> Iterator[BinaryIO]:
    """Open a file for PyYAML, and turn any failure to read or parse it into `MsoinnError`."""
    try:
        if path.stat().st_size > _LARGEST_FILE:
            raise MsoinnError(f"{path} is over {_LARGEST_FILE:,} bytes")
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise MsoinnError(f"cannot read {path}: {error.strerror}") from error
    except (yaml.YAMLError, RecursionError) as error:
        raise MsoinnError(f"{path} is not valid YAML: {error}") from error


def read_yaml(path: Path) -> Any:
    with open_yaml(path) as file:
        return yaml.load(file, _Loader)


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
