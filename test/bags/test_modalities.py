"""Modalities beyond the camera and the arm, from bags."""

import re
from pathlib import Path

import numpy as np
import parts
import pytest
from bag_writing import CAMERA, JOINT_STATES, JOINTS, LESSONS, message, showings, write_bag
from commands import msoinn, read_table, recalled

from msoinn_ros.bags.bag import Excerpt
from msoinn_ros.bags.reading import SampleReader
from msoinn_ros.bags.sessions import recall
from msoinn_ros.bags.topics import Needs
from msoinn_ros.config.configuration import load_configuration
from msoinn_ros.memory.store import load_memory


def columns(rows, *names):
    return [tuple(float(row[name]) for name in names) for row in rows]


def test_the_worked_example(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("load.yaml").write_text(parts.CONFIG)
    write_bag(Path("lessons"), parts.lessons())
    write_bag(Path("weights"), parts.only(parts.lessons(), parts.WRENCH))
    write_bag(Path("signs"), parts.only(showings(view=1), CAMERA))
    write_bag(Path("holds"), parts.only(showings(), JOINT_STATES))
    for command in re.findall(r"^msoinn (.*)", parts.PAGE, re.MULTILINE):
        msoinn(*command.split())

    assert columns(read_table(Path("poses.csv")), *JOINTS) == list(LESSONS.values())
    loads = [z for (z,) in columns(read_table(Path("loads.csv")), "wrench.force.z")]
    assert loads == pytest.approx(parts.WEIGHTS, abs=0.2)

    configuration, memory = load_configuration(["load.yaml"]), load_memory(Path("parts"))
    pictures = [memory.picture("camera", c) for c in sorted(memory.nodes["camera"].clusters)]
    assert len(set(pictures)) == 2
    for bag in ("holds", "weights"):
        reader = SampleReader(configuration, lambda _: None)
        recording = reader.read(Excerpt(Path(bag)), Needs.to_recall(configuration, "camera"))
        recalls = recall(recording, configuration, memory, pytest.fail, "camera")
        assert [found.picture for found in recalls] == pictures


def test_a_sign_that_is_up_from_the_first_frame_is_one_entry_with_both_its_links(tmp_path):
    (tmp_path / "load.yaml").write_text(parts.CONFIG)
    sign, pose = next(iter(LESSONS.items()))
    bag = write_bag(tmp_path / "bag", parts.lessons(lessons=[(sign, pose), (None, pose)], gap=0))
    msoinn("teach", bag, "--config", tmp_path / "load.yaml", "--memory", tmp_path / "memory")
    entries = load_memory(tmp_path / "memory").entries.values()
    assert [{*entry.links} for entry in entries if entry.modality == "camera"] == [{"arm", "load"}]


def test_a_second_camera_and_two_vectors_on_one_topic_each_recall(tmp_path):
    def touch(pose):
        layout = message("std_msgs/MultiArrayLayout", [], 0)
        return message("std_msgs/Float32MultiArray", layout, np.float32(5 * pose.position))

    other_signs = dict(zip(("danger", "parking"), LESSONS.values(), strict=True))
    wrist = [(at, "/wrist", frame) for at, _, frame in parts.only(showings(other_signs), CAMERA)]
    skin = [(at, "/skin", touch(pose)) for at, _, pose in parts.only(showings(), JOINT_STATES)]
    settings = ["associator.cameras=camera,wrist", "associator.vectors=palm,thumb"]
    settings += ["wrist_features.topic=/wrist", "*.fields=data"]
    settings += ["palm_listener.topic=/skin", "thumb_listener.topic=/skin"]
    options, memory = [f"--set={setting}" for setting in settings], tmp_path / "memory"
    bag = write_bag(tmp_path / "all", showings() + wrist + skin)
    msoinn("teach", bag, "--memory", memory, *options)

    rows = recalled(write_bag(tmp_path / "wrist", wrist), memory, *options)
    assert columns(rows, *JOINTS) == list(LESSONS.values())
    rows = recalled(write_bag(tmp_path / "skin", skin), memory, *options, "--target=thumb")
    assert columns(rows, "data[0]") == [(0.5,), (4.0,)]


def test_a_misspelt_field_is_named(tmp_path):
    (tmp_path / "load.yaml").write_text(parts.CONFIG.replace("force.z", "froce.z"))
    bag = write_bag(tmp_path / "bag", parts.lessons())
    options = ("--config", tmp_path / "load.yaml", "--memory", tmp_path / "memory")
    assert "wrench.froce.z is not a numeric field" in msoinn("teach", bag, *options, status=2)
