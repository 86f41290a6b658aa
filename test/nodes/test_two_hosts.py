"""The camera's nodes on one host and the rest on another: two network namespaces and a cable."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest
from rig import NODES, open_rig

from msoinn_ros.nodes.operator import ros_context, wait_for

ADDRESSES = {"arm": "10.77.0.1", "camera": "10.77.0.2"}


def ip(words):
    return subprocess.check_output(["ip", *words.split()], text=True)


def is_plugged_in(host):
    return "state UP" in ip(f"-n {host} link show cable")


@contextmanager
def two_hosts():
    """Yield the namespaces' names. Their one link leads to each other and nowhere else."""
    arm, camera = hosts = [f"msoinn_{role}_{os.getpid()}" for role in ADDRESSES]
    if not shutil.which("ip") or subprocess.run(["ip", "netns", "add", arm]).returncode:
        assert not os.environ.get("CI"), "CI must be able to make network namespaces"
        pytest.skip("two hosts need root and iproute2")
    try:
        ip(f"netns add {camera}")
        ip(f"link add cable netns {arm} type veth peer name cable netns {camera}")
        for host, address in zip(hosts, ADDRESSES.values()):
            ip(f"-n {host} address add {address}/24 dev cable")
            ip(f"-n {host} link set lo up")
            ip(f"-n {host} link set cable up")
        wait_for(lambda: all(map(is_plugged_in, hosts)), "the link")  # DDS looks only once
        yield hosts
    finally:
        for host in hosts:
            subprocess.run(["ip", "netns", "delete", host])


def outlast_every_lease(rig):
    """Wait until DDS gives up on a node that spoke after the cut, and so on all beyond the cut.

    Fast DDS may never rejoin two nodes of which only one has given up on the other.
    """
    rig.operator.call("enable_motion", on=False)
    rig.kill("arm_commander")
    wait_for(lambda: "arm_commander" not in rig.operator.get_node_names(), "the leases to end", 90)
    assert rig.operator.count_publishers("msoinn/camera/matches") == 0


def teach_across_a_cut(memory, camera_host):
    """Run on the arm's host."""
    remote = ["ip", "netns", "exec", camera_host]
    with ros_context(), open_rig(memory, groups=()) as rig:
        for node in NODES:
            rig.start(node, prefix=remote if node.startswith("camera") else ())
        rig.wait_until_ready()
        rig.teach("stop", [0.5, 0, 0])
        assert rig.recall("stop").position[0] == 0.5

        ip(f"-n {camera_host} link set cable down")
        rig.wait_until_said("associator", "no input from camera")
        rig.operator.call("undo")  # the camera's learner cannot hear of this yet
        outlast_every_lease(rig)
        ip(f"-n {camera_host} link set cable up")
        rig.wait_until_ready()
        rig.wait_until_said("associator", "nothing has been taught")
        rig.teach("stop", [0.9, 0, 0])
        assert rig.recall("stop").position[0] == 0.9


def test_two_hosts_teach_recall_and_recover_from_a_cut_link(ros, tmp_path):
    environment = {k: v for k, v in os.environ.items() if k != "ROS_LOCALHOST_ONLY"} | {
        "ROS_AUTOMATIC_DISCOVERY_RANGE": "SUBNET",
        "PYTHONPATH": os.pathsep.join(sys.path),
    }
    with two_hosts() as (arm, camera):
        command = ["ip", "netns", "exec", arm, sys.executable, __file__, tmp_path, camera]
        assert subprocess.run(command, env=environment).returncode == 0


if __name__ == "__main__":
    teach_across_a_cut(*sys.argv[1:])
