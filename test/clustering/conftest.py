import pytest

from msoinn_ros.clustering import warm_up


@pytest.fixture(scope="session", autouse=True)
def machine_code():
    """Test what users run, and not the interpreted kernels that stand in for it at first."""
    warm_up()
