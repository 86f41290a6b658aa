"""The commander's parameters that say what the arm must keep clear of."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from msoinn_ros.errors import MsoinnError
from msoinn_ros.parameters import Settings, parameter, unknown

_ZERO = (0.0, 0.0, 0.0)
# Each kind's fields: the default, or how many positive numbers must be given.
_FIELDS: Mapping[str, Mapping[str, tuple[float, ...] | int]] = {
    "box": {"size": 3, "at": _ZERO, "rpy": _ZERO},
    "cylinder": {"radius": 1, "length": 1, "at": _ZERO, "rpy": _ZERO},
    "plane": {"at": _ZERO, "normal": (0.0, 0.0, 1.0)},
}
_EXAMPLE = "bin box size 0.3 0.2 0.1 at 0.5 0 0.05"


@dataclass(frozen=True)
class Obstacle:
    """A thing that stands still, in the frame of the description's root link."""

    name: str
    kind: str  # "box", "cylinder" or "plane"
    values: Mapping[str, tuple[float, ...]]  # of all the kind's fields, in m and rad


@dataclass(frozen=True)
class CollisionSettings(Settings):
    check_collisions: bool = parameter(True, "Check every move before it starts.")
    stay_on_map: bool = parameter(False, "Go only where the arm has been before.")
    collision_margin: float = parameter(
        0.01, "Metres that a move keeps between things that could touch.", within=(0.001, 0.2)
    )
    obstacles: tuple[str, ...] = parameter(
        (), f"Boxes, cylinders and planes to keep clear of, each like `{_EXAMPLE}`."
    )
    srdf: str = parameter(
        "", "The path or package:// address of an SRDF, which says what links may touch."
    )
    mesh_folders: tuple[str, ...] = parameter(
        (), "Folders that hold the packages of meshes, beside those of the sourced ROS."
    )

    def check(self) -> None:
        super().check()
        names = [read_obstacle(text).name for text in self.obstacles]
        if len(set(names)) < len(names):
            raise MsoinnError(f"obstacles names {max(names, key=names.count)!r} twice")


def read_obstacle(text: str) -> Obstacle:
    """Read a name, a kind, and fields that are each followed by their numbers."""
    try:
        if len(words := text.split()) < 2:
            raise ValueError(f"give a name and a kind, as in {_EXAMPLE!r}")
        name, kind, *rest = words
        if kind not in _FIELDS:
            raise ValueError(f"the name must be followed by a kind, not {unknown(kind, _FIELDS)}")
        given = _read_fields(kind, rest)
        return Obstacle(name, kind, {f: _value(kind, f, given.get(f)) for f in _FIELDS[kind]})
    except ValueError as error:
        raise MsoinnError(f"obstacles has {text!r}: {error}") from None


def _read_fields(kind: str, words: list[str]) -> dict[str, list[float]]:
    given: dict[str, list[float]] = {}
    for word in words:
        if word in given:
            raise ValueError(f"{word} is given twice")
        if word in _FIELDS[kind]:
            given[word] = []
            continue
        try:
            given[[*given][-1]].append(float(word))
        except (ValueError, IndexError):
            raise ValueError(f"a {kind} has no field {unknown(word, _FIELDS[kind])}") from None
    return given


def _value(kind: str, field: str, numbers: list[float] | None) -> tuple[float, ...]:
    declared = _FIELDS[kind][field]
    if numbers is None and isinstance(declared, tuple):
        return declared
    count = declared if isinstance(declared, int) else len(declared)
    if numbers is None or len(numbers) != count or not all(map(math.isfinite, numbers)):
        raise ValueError(f"a {kind} needs {field} with {count} number{'s' * (count > 1)}")
    if isinstance(declared, int) and min(numbers) <= 0:
        raise ValueError(f"{field} must be above zero")
    if field == "normal" and not any(numbers):
        raise ValueError("normal must point to the side that is free")
    return tuple(numbers)
