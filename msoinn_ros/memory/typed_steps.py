"""Read an entry's steps as people give them, in an editor or on the page."""

from typing import Any

from msoinn_ros.errors import MsoinnError
from msoinn_ros.memory.contents import Waypoint
from msoinn_ros.parameters import unknown

_SHAPE = "it must have `steps:`, a list in which each has `joints:` with a value for every joint"


def read_steps(fields: Any) -> tuple[tuple[Waypoint, ...], bool]:
    """Return the `steps` and `interrupts` of parsed YAML or JSON."""
    steps = _part(fields, "steps", list, ("interrupts",))
    if not isinstance(interrupts := fields.get("interrupts", False), bool):
        raise MsoinnError(f"interrupts is {interrupts!r:.40}, not true or false")
    return tuple(map(_read_step, steps)), interrupts


def _read_step(step: Any) -> Waypoint:
    joints = _part(step, "joints", dict, ("dwell",))
    values = {str(name): _number(name, value) for name, value in joints.items()}
    return Waypoint(values, _number("dwell", step.get("dwell", 0)))


def _part(fields: Any, key: str, kind: type, optional: tuple[str, ...]) -> Any:
    for name in fields if isinstance(fields, dict) else ():
        if name not in (key, *optional):
            raise MsoinnError(f"there is no key {unknown(str(name), (key, *optional))}")
    if not (isinstance(fields, dict) and isinstance(fields.get(key), kind)):
        raise MsoinnError(_SHAPE)
    return fields[key]


def _number(joint: object, value: object) -> float:
    """YAML takes 1e-3 for text."""
    try:
        if type(value) in (int, float, str):
            return float(value)  # type: ignore[arg-type]
    except (ValueError, OverflowError):
        pass
    raise MsoinnError(f"{joint} is {'empty' if value is None else f'{value!r:.40}'}, not a number")
