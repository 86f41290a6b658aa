"""Two hosts on one machine: network namespaces with a cable between them."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest

from msoinn_ros.waiting import wait_for

ADDRESSES = {"arm": "10.77.0.1", "other": "10.77.0.2"}


def ip(words):
    return subprocess.check_output(["ip", *words.split()], text=True)


def is_plugged_in(host):
    return "state UP" in ip(f"-n {host} link show cable")


@contextmanager
def two_hosts():
    """Yield the namespaces' names. Their one link leads to each other and nowhere else."""
    arm, other = hosts = [f"msoinn_{role}_{os.getpid()}" for role in ADDRESSES]
    if not shutil.which("ip") or subprocess.run(["ip", "netns", "add", arm]).returncode:
        assert not os.environ.get("CI"), "CI must be able to make network namespaces"
        pytest.skip("two hosts need root and iproute2")
    try:
        ip(f"netns add {other}")
        ip(f"link add cable netns {arm} type veth peer name cable netns {other}")
        for host, address in zip(hosts, ADDRESSES.values()):
            ip(f"-n {host} address add {address}/24 dev cable")
            ip(f"-n {host} link set lo up")
            ip(f"-n {host} link set cable up")
        wait_for(lambda: all(map(is_plugged_in, hosts)), "the link")  # DDS looks only once
        yield hosts
    finally:
        for host in hosts:
            subprocess.run(["ip", "netns", "delete", host])


def run_on_arm_host(script, *arguments):
    """Run a script with the other host's name as its last argument, and return what it prints."""
    environment = {k: v for k, v in os.environ.items() if k != "ROS_LOCALHOST_ONLY"} | {
        "ROS_AUTOMATIC_DISCOVERY_RANGE": "SUBNET",
        "PYTHONPATH": os.pathsep.join(sys.path),
    }
    with two_hosts() as (arm, other):
        command = ["ip", "netns", "exec", arm, sys.executable, script, *map(str, arguments), other]
        return subprocess.check_output(command, env=environment, text=True)
