import os
from pathlib import Path

import pytest

from msoinn_ros.errors import MsoinnError
from msoinn_ros.simulation import gazebo


@pytest.fixture(scope="module")
def installed_gazebo():
    """`make sim ARGS=--test` runs the tests that need it, and then they cannot skip."""
    try:
        gazebo.bindings()
        gazebo.commands(Path(), headless=True)
    except MsoinnError:
        if os.environ.get("MSOINN_REQUIRE_GAZEBO"):
            raise
        pytest.skip("Gazebo is missing; `make sim ARGS=--test` installs it and runs this test")
