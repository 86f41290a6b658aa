"""Keep a restarted node off the Fast DDS port on which its predecessor died.

A process that is killed between two messages leaves a shared-memory port that looks alive. Its
publishers go on writing to that, so the next process with the same number never hears them.
"""

import os
import random
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_BEFORE_3, _SINCE_3 = "FASTRTPS_DEFAULT_PROFILES_FILE", "FASTDDS_DEFAULT_PROFILES_FILE"
# These leave the first 32 processes' usual ports free, and stay among the domain's 250.
_OFFSETS = range(75, 189, 2)
_LAST_DOMAIN = "232"  # whose 250 would go beyond 65535
_PROFILE = """<profiles xmlns="http://www.eprosima.com">
  <participant profile_name="msoinn" is_default_profile="true">
    <rtps><port><offsetd3>{}</offsetd3></port></rtps>
  </participant>
</profiles>"""


@contextmanager
def random_data_port() -> Iterator[None]:
    """Make nodes within this, after `rclpy.init`. A user's profile stands."""
    has_profile = os.environ.get(_BEFORE_3) or os.environ.get(_SINCE_3)
    if has_profile or os.environ.get("ROS_DOMAIN_ID") == _LAST_DOMAIN:
        yield
        return
    variable = _SINCE_3 if b"/libfastdds.so" in Path("/proc/self/maps").read_bytes() else _BEFORE_3
    with tempfile.NamedTemporaryFile("w", suffix=".xml") as profile:
        print(_PROFILE.format(random.choice(_OFFSETS)), file=profile, flush=True)
        os.environ[variable] = profile.name
        try:
            yield
        finally:
            del os.environ[variable]
