"""The one way in to running nodes, for the consoles, the simulations and users' programs."""

from msoinn_ros.client.client import Client
from msoinn_ros.client.reports import Report
from msoinn_ros.errors import MsoinnError
from msoinn_ros.events import Event, Kind, Mode, Motion, Reason

__all__ = ["Client", "Event", "Kind", "Mode", "Motion", "MsoinnError", "Reason", "Report"]
