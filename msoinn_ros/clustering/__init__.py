"""M-SOINN: incremental clustering of vectors. docs/algorithm.md maps the files to the paper."""

from msoinn_ros.clustering.kernels import warm_up
from msoinn_ros.clustering.network import MSoinn
from msoinn_ros.clustering.queries import UNKNOWN

__all__ = ["UNKNOWN", "MSoinn", "warm_up"]
