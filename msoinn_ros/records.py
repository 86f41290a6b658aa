"""Our dataclasses as JSON text, and back with every field checked against its annotation."""

import base64
import json
from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from enum import EnumMeta
from functools import cache
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints

import numpy as np

from msoinn_ros.errors import MsoinnError

Reader = Callable[[Any], Any]


def pack(record: object) -> str:
    return json.dumps(record, default=_plain)


def unpack(text: str | bytes, kind: Any) -> Any:
    """Return the record of type `kind` in `text`, or raise `MsoinnError`."""
    try:
        return _reader(kind)(json.loads(text))
    except (
        ValueError,
        TypeError,
        LookupError,
        AttributeError,
        ArithmeticError,
        RecursionError,
    ) as error:
        raise MsoinnError(f"{text[:40]!r} is not what belongs there ({error!r})") from error


def _plain(value: Any) -> Any:
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    if isinstance(value, np.ndarray):
        return value.dtype.str, value.shape, value.tobytes()
    return {name: getattr(value, name) for name in _field_names(type(value))}  # type: ignore[arg-type]


@cache
def _field_names(kind: type) -> list[str]:
    return [field.name for field in fields(kind)]


@cache
def _reader(kind: Any) -> Reader:
    """Return the function that makes a `kind` from parsed JSON, and raises if it cannot."""
    origin, parts = get_origin(kind), get_args(kind)
    if isinstance(kind, type) and is_dataclass(kind):
        readers = {name: _reader(hint) for name, hint in get_type_hints(kind).items()}
        return lambda value: kind(**{name: readers[name](item) for name, item in value.items()})
    if origin is UnionType:
        (read,) = (_reader(part) for part in parts if part is not NoneType)
        return lambda value: None if value is None else read(value)
    if origin is Mapping:
        read = _reader(parts[1])
        return lambda value: {key: read(item) for key, item in value.items()}
    if origin is tuple and parts[-1] is ...:
        read = _reader(parts[0])
        return lambda value: tuple(map(read, value))
    if origin is tuple:
        each = [_reader(part) for part in parts]
        return lambda value: tuple(read(item) for read, item in zip(each, value, strict=True))
    if isinstance(kind, EnumMeta):
        return kind
    if kind is bytes:
        return base64.b64decode
    return _read_array if kind is np.ndarray else _scalar_reader(kind)


def _read_array(value: Any) -> np.ndarray:
    dtype, shape, data = value
    return np.frombuffer(base64.b64decode(data), dtype).reshape(shape)


def _scalar_reader(kind: type) -> Reader:
    allowed = (int, float) if kind is float else kind

    def read(value: Any) -> Any:
        if not isinstance(value, allowed):
            raise TypeError(f"{value!r:.40} is no {kind.__name__}")
        return value

    return read
