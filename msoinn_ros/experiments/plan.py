"""A sweep as its YAML file describes it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

import yaml

from msoinn_ros.bags.storage import Warn
from msoinn_ros.config.configuration import Configuration, load_configuration
from msoinn_ros.config.yaml_files import read_yaml
from msoinn_ros.errors import MsoinnError
from msoinn_ros.parameters import unknown

MOST_TRIALS = 10_000
_KEYS = ("teach", "recall", "config", "set", "sweep")


@dataclass(frozen=True)
class Plan:
    teach: tuple[Path, ...]
    recall: tuple[Path, ...]
    trials: tuple[tuple[Mapping[str, str], Configuration], ...]  # swept values, and all settings


def read_plan(path: Path, warn: Warn) -> Plan:
    """Read a sweep file. Paths in it are relative to its folder."""
    read_yaml(path)  # refuses what is not sound YAML
    entries = yaml.load(path.read_bytes(), yaml.BaseLoader)  # a bag may be called 2025_01_31
    try:
        return _plan(entries, path.parent, warn)
    except MsoinnError as error:
        raise MsoinnError(f"{path}: {error}") from error


def _plan(entries: Any, folder: Path, warn: Warn) -> Plan:
    if not isinstance(entries, dict):
        raise MsoinnError(f"it must have the keys {', '.join(_KEYS)}")
    if strangers := entries.keys() - set(_KEYS):
        raise MsoinnError(f"there is no key {unknown(min(strangers), _KEYS)}")
    for key in ("teach", "recall", "sweep"):
        if not entries.get(key):
            raise MsoinnError(f"{key} is missing or empty")
    teach, recall, configs = (
        tuple(Path(name).expanduser() for name in _choices(key, entries.get(key) or []))
        for key in ("teach", "recall", "config")
    )
    files = [folder / name if (folder / name).is_file() else name for name in configs]
    fixed = [f"{name}={_text(name, value)}" for name, value in _section(entries, "set").items()]
    grid = {name: _choices(name, values) for name, values in _section(entries, "sweep").items()}
    count = math.prod(map(len, grid.values()))
    if not 0 < count <= MOST_TRIALS:
        raise MsoinnError(f"sweep has {count:,} combinations; it may have 1 to {MOST_TRIALS:,}")

    trials, refusals = [], []
    for values in product(*grid.values()):
        chosen = dict(zip(grid, values, strict=True))
        swept = [f"{name}={value}" for name, value in chosen.items()]
        try:
            trials.append((chosen, load_configuration(files, fixed + swept)))
        except MsoinnError as error:
            refusals.append(f"{' '.join(swept)}: {error}")
    if not trials:
        raise MsoinnError(refusals[0])
    if refusals:  # a corner of a grid can contradict itself
        warn(f"left out {len(refusals):,} of {count:,} combinations, such as {refusals[0]}")
    return Plan(
        tuple(folder / bag for bag in teach), tuple(folder / bag for bag in recall), tuple(trials)
    )


def _section(entries: Mapping[str, Any], key: str) -> Mapping[str, Any]:
    section = entries.get(key) or {}
    if not isinstance(section, dict):
        raise MsoinnError(f"{key} must hold lines of NODE.PARAMETER: VALUE")
    return section


def _choices(name: str, values: Any) -> list[str]:
    return [_text(name, value) for value in (values if isinstance(values, list) else [values])]


def _text(name: str, value: Any) -> str:
    """Return a value as `--set` takes it."""
    if value == "":
        raise MsoinnError(f"{name} has no value")
    items = value if isinstance(value, list) else [value]
    if not all(isinstance(item, str) for item in items):
        raise MsoinnError(f"{name} takes values or lists; write a parameter as NODE.PARAMETER")
    return ",".join(items)
