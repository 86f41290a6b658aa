"""What the nodes of one namespace last said of themselves on /diagnostics."""

import time
from collections.abc import Mapping
from dataclasses import dataclass

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus

_LASTS = 3.0  # s; nodes report every second


@dataclass(frozen=True)
class Report:
    is_ok: bool
    is_failing: bool  # it reports an error, and not just a warning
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

    def codes(self, key: str) -> list[str]:
        """Return the values that the running nodes give for a key, in order."""
        return sorted(r.codes[key] for r in self.current.values() if key in r.codes)

    def hear(self, message: DiagnosticArray) -> None:
        for status in message.status:
            namespace, slash, name = status.name.rpartition("/")
            if slash and namespace == self._namespace:
                self._latest[name] = Report(
                    status.level == DiagnosticStatus.OK,
                    status.level == DiagnosticStatus.ERROR,
                    status.message,
                    {pair.key: pair.value for pair in status.values},
                    time.monotonic(),
                )
