"""Declare a parameter once; validation, ROS declarations and the reference page follow from it."""

import difflib
import math
from collections.abc import Iterable, Mapping
from dataclasses import Field, dataclass, field, fields
from typing import Any, TypeVar, get_args, get_origin

from msoinn_ros.errors import MsoinnError

T = TypeVar("T")
S = TypeVar("S", bound="Settings")

_WORDS = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}


def parameter(
    default: T,
    description: str,
    *,
    within: tuple[float, float] | None = None,
    choices: tuple[str, ...] = (),
    live: bool = False,
) -> T:
    """Declare a field of a `Settings` class. `within` is inclusive and binds each list item.

    A `live` one may be set while its node runs.
    """
    metadata = {"description": description, "within": within, "choices": choices, "live": live}
    return field(default=default, metadata=metadata)


@dataclass(frozen=True)
class Settings:
    """The parameters of one node. Construction validates them and turns `1` into `1.0`."""

    def __post_init__(self) -> None:
        for declared in fields(self):
            value = _convert(declared, getattr(self, declared.name))
            object.__setattr__(self, declared.name, value)
        self.check()

    def check(self) -> None:
        """Raise `MsoinnError`, starting with a parameter's name, if values contradict."""

    @classmethod
    def names(cls) -> list[str]:
        return [declared.name for declared in fields(cls)]

    @classmethod
    def build(cls: type[S], node: str, values: Mapping[str, Any]) -> S:
        """Return settings from what a user typed for `node`, which errors then name."""
        for name in values:
            if name not in cls.names():
                raise MsoinnError(f"{node} has no parameter {unknown(name, cls.names())}")
        try:
            return cls(**values)
        except MsoinnError as error:
            raise MsoinnError(f"{node}.{error}") from None


def unknown(name: str, known: Iterable[str]) -> str:
    """Finish a sentence about a name that does not exist with the likely fix."""
    options = sorted(known)
    close = difflib.get_close_matches(name, options, n=1)
    fix = f"did you mean {close[0]!r}?" if close else f"choose from {', '.join(options)}"
    return f"{name!r}; {fix}"


def expectation(declared: Field[Any]) -> str:
    """Say in words which values a parameter takes."""
    if choices := declared.metadata["choices"]:
        return " or ".join(choices)
    words = _WORDS[_item_type(declared)]
    if within := declared.metadata["within"]:
        words += f" from {within[0]:g} to {within[1]:g}"
    return f"a list, each item {words}" if _is_list(declared) else words


def accepts(declared: Field[Any], value: Any) -> bool:
    try:
        _convert(declared, value)
    except MsoinnError:
        return False
    return True


def _is_list(declared: Field[Any]) -> bool:
    return get_origin(declared.type) is tuple


def _item_type(declared: Field[Any]) -> Any:
    return get_args(declared.type)[0] if _is_list(declared) else declared.type


def _convert(declared: Field[Any], value: Any) -> Any:
    try:
        if not _is_list(declared):
            return _convert_item(declared, value)
        if isinstance(value, str | Mapping):
            raise ValueError
        items = tuple(_convert_item(declared, item) for item in value)
    except (TypeError, ValueError, OverflowError):
        message = f"{declared.name} is {value!r}; it must be {expectation(declared)}"
        raise MsoinnError(message) from None
    if _item_type(declared) is str and len(set(items)) < len(items):
        raise MsoinnError(f"{declared.name} names {max(items, key=items.count)!r} twice")
    return items


def _convert_item(declared: Field[Any], value: Any) -> Any:
    kind = _item_type(declared)
    if kind in (int, float) and not isinstance(value, bool):
        number = float(value)
        low, high = declared.metadata["within"] or (-math.inf, math.inf)
        if low <= number <= high and kind(number) == number:
            return kind(number)
    elif type(value) is kind and value in (declared.metadata["choices"] or [value]):
        return value
    raise ValueError
