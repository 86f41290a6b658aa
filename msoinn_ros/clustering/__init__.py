"""M-SOINN: incremental clustering of vectors. docs/algorithm.md maps the files to the paper."""

from msoinn_ros.clustering.network import UNKNOWN, MSoinn, warm_up

__all__ = ["UNKNOWN", "MSoinn", "warm_up"]
