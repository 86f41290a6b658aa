"""The camera's nodes on one host and the rest on another: two network namespaces and a cable."""

import sys

import link_cuts
from hosts import ip, run_on_arm_host
from rig import NODES, open_rig

from msoinn_ros.nodes.spinning import ros_context
from msoinn_ros.waiting import wait_for


def outlast_every_lease(rig):
    """Wait until DDS gives up on all beyond the cut, and on a node that spoke after it.

    Fast DDS may never rejoin two nodes of which only one has given up on the other. Leases end
    in no fixed order, as each runs from its node's last announcement.
    """
    rig.client.stop()
    rig.kill("arm_commander")
    gone = {"arm_commander", "camera_features", "camera_learner"}
    wait_for(lambda: gone.isdisjoint(rig.probe.get_node_names()), "the leases to end", 90)
    wait_for(lambda: not rig.probe.count_publishers("msoinn/camera/matches"), "their topics", 30)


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
        rig.client.undo()  # the camera's learner cannot hear of this yet
        outlast_every_lease(rig)
        ip(f"-n {camera_host} link set cable up")
        rig.wait_until_ready()
        rig.wait_until_said("associator", "nothing has been taught")
        rig.teach("stop", [0.9, 0, 0])
        assert rig.recall("stop").position[0] == 0.9


def test_two_hosts_teach_recall_and_recover_from_a_cut_link(ros, tmp_path):
    run_on_arm_host(__file__, tmp_path)


def test_an_arm_that_is_cut_off_in_mid_move_rests_within_a_second(ros, tmp_path):
    times = link_cuts.measure(tmp_path, moves=3)
    assert len(times) == 3 and 0 < min(times) <= max(times) <= 1


if __name__ == "__main__":
    teach_across_a_cut(*sys.argv[1:])
