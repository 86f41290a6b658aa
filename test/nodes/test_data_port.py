"""Where a node's process listens, as the locks that Fast DDS holds on its ports show."""

import os
import re
from contextlib import suppress
from pathlib import Path

from rig import open_rig

from msoinn_ros.nodes.data_port import random_data_port

OWN_PROFILE = """<profiles xmlns="http://www.eprosima.com">
  <participant profile_name="own" is_default_profile="true">
    <rtps><port><offsetd3>201</offsetd3></port></rtps>
  </participant>
</profiles>"""


def listen_and_die(rig, **options):
    """Return the place, among the domain's 250 ports, of that on which the joints were heard."""
    rig.client._reports._latest.clear()
    process = rig.start("joint_listener", **options)
    rig.wait_until_said("joint_listener", "receiving")
    files = []
    for link in Path(f"/proc/{process.pid}/fd").iterdir():
        with suppress(FileNotFoundError):
            files.append(str(link.readlink()))
    rig.kill("joint_listener")
    ports = re.findall(r"_port(\d+)_el", " ".join(files))  # one below 7400 hears of other nodes
    return max(map(int, ports)) - 7400 - 250 * int(os.environ["ROS_DOMAIN_ID"])


def test_a_node_does_not_keep_returning_to_the_port_on_which_it_was_killed(ros, tmp_path):
    with open_rig(tmp_path, groups=()) as rig:
        first = listen_and_die(rig)
        assert 75 <= first < 250
        assert any(listen_and_die(rig) != first for _ in range(5))


def test_a_profile_of_the_users_own_stands(ros, tmp_path):
    (profile := tmp_path / "own.xml").write_text(OWN_PROFILE)
    environment = os.environ | {"FASTRTPS_DEFAULT_PROFILES_FILE": str(profile)}
    with open_rig(tmp_path, groups=()) as rig:
        assert 201 <= listen_and_die(rig, env=environment) < 250


def test_the_last_domain_keeps_its_ports_as_higher_ones_do_not_exist(monkeypatch):
    monkeypatch.setenv("ROS_DOMAIN_ID", "232")
    before = dict(os.environ)
    with random_data_port():
        assert dict(os.environ) == before
