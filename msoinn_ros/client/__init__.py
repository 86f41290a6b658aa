"""The one way in to running nodes, for the consoles, the simulations and users' programs."""

from msoinn_ros.client.client import Client
from msoinn_ros.client.reports import Report
from msoinn_ros.client.watch import Watch
from msoinn_ros.errors import MsoinnError
from msoinn_ros.events import Event, Kind, Mode, Motion, Reason
from msoinn_ros.nodes.wire import Judgement, Preview

__all__ = [
    "Client",
    "Event",
    "Judgement",
    "Kind",
    "Mode",
    "Motion",
    "MsoinnError",
    "Preview",
    "Reason",
    "Report",
    "Watch",
]
