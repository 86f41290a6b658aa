"""Input stage: the numeric fields of any message to a vector."""

from operator import attrgetter
from typing import Any

import numpy as np

from msoinn_ros.config.inputs import VectorSettings
from msoinn_ros.errors import MsoinnError
from msoinn_ros.layout import Layout
from msoinn_ros.pipeline.samples import Sample
from msoinn_ros.stamps import Pace


class VectorListener:
    def __init__(self, settings: VectorSettings, by_arrival: bool = False) -> None:
        self._fields, self._pace = settings.fields, Pace(settings.period, by_arrival)

    def read(self, message: Any, received: int) -> list[Sample]:
        if (stamp := self._pace.admit(message, received)) is None:
            return []
        names, values = [], []
        for field in self._fields:
            value = _numbers(message, field)
            names += [f"{field}[{i}]" for i in range(value.size)] if value.ndim else [field]
            values.append(value.ravel())
        return [Sample(stamp, Layout("fields", tuple(names)), np.concatenate(values))]


def _numbers(message: Any, field: str) -> np.ndarray:
    try:
        value = np.array(attrgetter(field)(message), np.float64)
    except (AttributeError, TypeError, ValueError) as error:
        raise MsoinnError(f"{field} is not a numeric field of the message: {error}") from error
    if not (value.size and np.isfinite(value).all()):
        raise MsoinnError(f"{field} is empty or not finite")
    return value
