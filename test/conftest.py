import os

import pytest
from hypothesis import settings

from msoinn_ros.processes import isolate

isolate()
os.environ["ROS_PYTHON_CHECK_FIELDS"] = "1"
os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"  # tests run side by side

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_ros_home(tmp_path_factory):
    """Keep logs and default memories away from the user's own."""
    os.environ["ROS_HOME"] = str(tmp_path_factory.mktemp("ros_home"))


@pytest.fixture(scope="session")
def ros():
    """One rclpy context for the nodes that live in the test process."""
    from msoinn_ros.nodes.spinning import ros_context

    with ros_context():
        yield
