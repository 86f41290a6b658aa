import pytest
from pages import chromium, serving


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def server(rig):
    with serving("web", f"--namespace={rig.namespace}") as server:
        yield server
