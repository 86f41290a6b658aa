"""Teach a robot arm by showing it signs."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from msoinn_ros.clustering import MSoinn

__all__ = ["MSoinn"]


def __getattr__(name: str) -> object:
    """Import the clusterer on first use, so that the command line starts without numba."""
    if name == "MSoinn":
        from msoinn_ros.clustering import MSoinn

        return MSoinn
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
