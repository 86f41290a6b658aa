"""Cut the link between an arm and all the nodes, at a random moment of each of several moves."""

import json
import random
import sys
from contextlib import suppress

import numpy as np
from hosts import ADDRESSES, ip, run_on_arm_host
from rig import JOINTS, NODES, SETTINGS, open_rig
from sensor_msgs.msg import JointState

from msoinn_ros.errors import MsoinnError
from msoinn_ros.nodes import packing, wire
from msoinn_ros.nodes.spinning import ros_context
from msoinn_ros.stamps import SECOND
from msoinn_ros.waiting import wait_for


def measure(memory, moves):
    """Return the seconds from each cut to the arm's last motion."""
    return json.loads(run_on_arm_host(__file__, memory, moves))


def cut_one_move(rig, recalls, host, rng):
    def sets_off():
        with suppress(MsoinnError):  # until the link is back, and the last stop has ended
            rig.client.enable_motion()
            recalls.publish(packing.joint_state(rig.now(), JOINTS, goal))
            wait_for(lambda: abs(rig.arm.position[0] - start) > 1e-4, "the arm to set off", 2)
            return True

    start = rig.arm.position[0]
    goal = np.array([start - np.copysign(0.6, start), rng.uniform(-0.02, 0.02), 0])
    wait_for(sets_off, "a move", 120)
    way = rng.uniform(0, 0.58)
    wait_for(lambda: abs(rig.arm.position[0] - start) >= way, "the moment of the cut")
    ip(f"-n {host} link set cable down")
    cut = rig.now()
    wait_for(lambda: rig.arm.trail[-1][0] > cut + 3.5 * SECOND, "the arm to have had its time")
    stamps, poses = map(np.array, zip(*rig.arm.trail.copy()))
    rig.arm.trail.clear()
    ip(f"-n {host} link set cable up")
    rested_at = rig.arm.position
    rig.wait_until_ready()
    wait_for(lambda: rig.client.says("arm_commander").startswith("motion is off"), "the stop")
    assert np.allclose(rig.arm.position, rested_at, atol=0.003), "it moved when the link came back"
    return (stamps[1:][np.diff(poses, axis=0).any(axis=1)].max() - cut) / SECOND


def main(memory, moves, host):
    with ros_context(), open_rig(memory, groups=(), settings=SETTINGS[:1]) as rig:
        rig.start(*NODES, prefix=["ip", "netns", "exec", host])
        recalls = rig.probe.create_publisher(JointState, wire.RECALLED_JOINTS, 1)
        rig.wait_until_ready()
        rig.client.timeout = 2
        # Or asking for the lost host would block this process's sockets, and with them the arm.
        ip(f"neighbour change {ADDRESSES['other']} dev cable nud permanent")
        rng = random.Random(0)
        print(json.dumps([cut_one_move(rig, recalls, host, rng) for _ in range(int(moves))]))


if __name__ == "__main__":
    main(*sys.argv[1:])
