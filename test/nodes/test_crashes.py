import signal

from crashes import BRISK, begin_lesson, survive_kills, wait_for_save
from rig import open_rig

from msoinn_ros.memory.store import load_memory


def test_killed_nodes_lose_no_announced_lesson_and_give_no_wrong_pose(ros, tmp_path):
    counts = survive_kills(tmp_path, range(4, 8))
    assert counts["during a save"] and counts["lessons announced"] and counts["associator"]


def test_a_second_ctrl_c_during_a_save_loses_nothing(ros, tmp_path):
    with open_rig(tmp_path, settings=BRISK) as rig:
        nodes = rig.processes["associator"]
        rig.arm.place([0.5, 0, 0])
        rig.watch(2)  # so that the hold is saved, and the next save is the lesson's
        begin_lesson(rig, "stop", [0.5, 0, 0])
        wait_for_save(rig)
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGINT):
            nodes.send_signal(number)
        assert nodes.wait(30) == 0
    assert [step.values for step in load_memory(tmp_path).entries[0].steps] == [(0.5, 0, 0)]
