"""`msoinn replay`, with the real nodes in another process."""

import os
import re
import subprocess
import sys

import parts
import pytest
from bag_writing import CAMERA, JOINTS, LESSONS, START, message, showings, write_bag
from commands import msoinn
from rig import Probe
from sensor_msgs.msg import CompressedImage
from std_msgs.msg import Float64MultiArray

from msoinn_ros.bags.replay import nodes_command
from msoinn_ros.client import Client
from msoinn_ros.config.configuration import load_configuration
from msoinn_ros.memory.store import default_folder, load_memory
from msoinn_ros.nodes import wire
from msoinn_ros.nodes.spinning import spinning
from msoinn_ros.processes import MSOINN, running
from msoinn_ros.waiting import wait_for

NAMESPACE = f"replay_{os.getpid()}"
WITH_A_SLOW_DISK = """
import sys, time
from msoinn_ros.cli import main
from msoinn_ros.memory.store import MemoryStore
save = MemoryStore.save
MemoryStore.save = lambda *arguments: time.sleep(1.5) or save(*arguments)
main(sys.argv[1:])
"""


def replay(watcher, *words):
    """Return what was printed, and the topics that the replay's nodes had meanwhile."""
    topics = {}

    def look():
        for node in watcher.get_node_names_and_namespaces():
            if node[1] == f"/{NAMESPACE}":
                try:
                    found = watcher.get_publisher_names_and_types_by_node(*node)
                    found += watcher.get_subscriber_names_and_types_by_node(*node)
                except Exception:  # it has just ended
                    continue
                topics.update(found)

    command = [*MSOINN, "replay", "--namespace", NAMESPACE, *words]
    with running(command, stdout=subprocess.PIPE, text=True) as process:
        looks = watcher.create_timer(0.5, look)
        printed, _ = process.communicate(timeout=240)
        looks.cancel()
    assert process.returncode == 0
    return printed, topics


def launched(*files, memory=None, program=MSOINN):
    """Start the nodes ahead of the replay, as its launch file does."""
    configuration = load_configuration(files, [], NAMESPACE)
    return running(
        [*program, *nodes_command(NAMESPACE, configuration, files, [], memory)[len(MSOINN) :]]
    )


def test_a_replay_teaches_and_recalls_every_modality_apart_from_a_real_arm(ros, tmp_path):
    config, real_memory = tmp_path / "load.yaml", tmp_path / "real"
    config.write_text(
        parts.CONFIG.replace("    vectors:", f"    memory: {real_memory}\n    vectors:")
    )
    command = message("trajectory_msgs/JointTrajectory", showings()[0][2].header, [], [])
    recorded_with_all = [*parts.lessons(seconds=3.6), (START, "/arm/joint_trajectory", command)]
    lessons = write_bag(tmp_path / "lessons.bag", recorded_with_all, "ros1")
    holds = write_bag(tmp_path / "holds", showings([(None, p) for p in LESSONS.values()]), "mcap")
    later = START + 4 * 10**9
    weights = parts.only(parts.lessons(start=later), parts.WRENCH)
    weights += parts.only(showings([(None, (0, 0, 0))] * 2, start=later), CAMERA)
    write_bag(tmp_path / "weights", weights, "mcap")
    (tmp_path / "weights" / "weights.mcap").rename(holds / "weights.mcap")
    (holds / "metadata.yaml").unlink()

    with spinning(watcher := Probe(NAMESPACE)):
        printed, topics = replay(watcher, lessons, "--teach", "--config", config)
        assert len(re.findall(r"learnt sign \d with pose", printed)) == 2
        foreign = {name for name in topics if not name.startswith(f"/{NAMESPACE}/")}
        assert foreign == {"/diagnostics", "/parameter_events", "/rosout"}
        commands = [name for name, (kind,) in topics.items() if kind.endswith("JointTrajectory")]
        assert commands == [f"/{NAMESPACE}/{wire.RECALLED_TRAJECTORY}"]
        assert not real_memory.exists() and not default_folder().exists()

    watcher, pictures, loads = Probe(NAMESPACE), [], []
    watcher.create_subscription(
        CompressedImage, "msoinn/camera/recalled/compressed", pictures.append, 10
    )
    watcher.create_subscription(Float64MultiArray, "msoinn/load/recalled", loads.append, 10)
    with spinning(watcher), launched(config), Client(NAMESPACE) as client:
        wait_for(lambda: client.mode and watcher.count_publishers(wire.EVENTS), "the nodes", 120)
        printed, _ = replay(watcher, holds, "--config", config, "--no-nodes")
        wait_for(lambda: len(pictures) >= 4 and len(watcher.recalls) >= 2, "the recalls")

    memory = load_memory(default_folder("replay"))
    by_hold_then_by_weight = [
        memory.picture("camera", sign) for sign in sorted(memory.nodes["camera"].clusters) * 2
    ]
    assert [bytes(picture.data) for picture in pictures] == by_hold_then_by_weight
    assert [load.data[2] for load in loads] == pytest.approx(parts.WEIGHTS, abs=0.3)
    poses = [dict(zip(pose.name, pose.position, strict=True)) for pose in watcher.recalls]
    assert poses == [dict(zip(JOINTS, pose, strict=True)) for pose in LESSONS.values()]
    assert "recognised: pose elbow=0.200 shoulder=0.800 wrist=-0.300" in printed


def test_a_replay_loses_no_lesson_to_a_slow_disk(ros, tmp_path):
    lessons = LESSONS | {"danger": (-1.0, 0.4, 0.0)}
    bag, folder = write_bag(tmp_path / "lessons", showings(lessons)), tmp_path / "memory"
    slow = (sys.executable, "-c", WITH_A_SLOW_DISK)
    with spinning(watcher := Probe(NAMESPACE)), launched(memory=folder, program=slow):
        printed, _ = replay(watcher, bag, "--teach", "--no-nodes")
    memory = load_memory(folder)
    poses = [memory.pose(entry) for entry in memory.entries.values()]
    assert poses == [pytest.approx(dict(zip(JOINTS, pose))) for pose in lessons.values()]
    assert printed.count("learnt sign") == len(lessons)


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("--namespace=/", "a namespace of its own"),
        ("--rate=0", "the rate is 0"),
        ("--memory=absent", "there is no memory"),
    ],
)
def test_a_replay_that_cannot_work_is_refused(tmp_path, option, cause):
    assert cause in msoinn("replay", write_bag(tmp_path / "bag", showings()), option, status=2)
