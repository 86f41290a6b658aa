"""What the nodes of one namespace last said of themselves on /diagnostics."""

import time
from collections.abc import Mapping
from dataclasses import dataclass

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus

_LASTS = 3.0  # s; nodes report every second


@dataclass(frozen=True)
class Report:
    is_ok: bool
    words: str  # for people
    codes: Mapping[str, str]  # for programs
    heard: float  # by `time.monotonic`


class Reports:
    def __init__(self, namespace: str) -> None:
        self._namespace = namespace.rstrip("/")
        self._latest: dict[str, Report] = {}

    @property
    def current(self) -> dict[str, Report]:
        """The report of each node that is still reporting."""
        oldest = time.monotonic() - _LASTS
        return {
            name: report for name, report in self._latest.copy().items() if report.heard > oldest
        }

    def hear(self, message: DiagnosticArray) -> None:
        for status in message.status:
            namespace, slash, name = status.name.rpartition("/")
            if slash and namespace == self._namespace:
                is_ok, codes = (
                    status.level == DiagnosticStatus.OK,
                    {v.key: v.value for v in status.values},
                )
                self._latest[name] = Report(is_ok, status.message, codes, time.monotonic())
