"""The example of docs/modalities.md: parts that each have a sign, a pose and a weight."""

import re
from pathlib import Path

import numpy as np
from bag_writing import JOINT_STATES, LESSONS, header, message, showings

PAGE = (Path(__file__).parents[2] / "docs" / "modalities.md").read_text(encoding="utf-8")
CONFIG = re.search(r"```yaml\n(.*?)```", PAGE, re.DOTALL)[1]
WRENCH, WEIGHTS = "/wrist/wrench", (-5.0, -12.0)


def lessons(**options):
    """Return bag entries of each part's sign, pose and noisy weight, all at once."""
    entries, rng = showings(**options), np.random.default_rng(0)
    weights = dict(zip(LESSONS.values(), WEIGHTS, strict=True))
    for stamp, _, pose in only(entries, JOINT_STATES):
        force = rng.normal((0, 0, weights[tuple(pose.position)]), 0.1)
        vectors = (message("geometry_msgs/Vector3", *v) for v in (force, np.zeros(3)))
        wrench = message("geometry_msgs/Wrench", *vectors)
        entries.append(
            (stamp, WRENCH, message("geometry_msgs/WrenchStamped", header(stamp), wrench))
        )
    return entries


def only(entries, *topics):
    return [entry for entry in entries if entry[1] in topics]
