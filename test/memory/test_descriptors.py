"""A memory follows a change of descriptor, through its pictures."""

import shutil
from pathlib import Path

import pytest
from bag_writing import JOINTS, LESSONS, showings, write_bag
from commands import msoinn, recalled

from msoinn_ros.memory.store import MAIN, load_memory
from msoinn_ros.vision.camera import SignCamera

PIXELS = ("--set=camera_features.descriptor=pixels", "--set=camera_learner.scale=40")


def poses(rows):
    return [tuple(float(row[joint]) for joint in JOINTS) for row in rows]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """It has a memory taught with the paper's pixels, from which one sign has been deleted."""
    folder = tmp_path_factory.mktemp("pixels")
    write_bag(folder / "new views", showings(view=1))
    lessons = write_bag(folder / "lessons", showings())
    msoinn("teach", lessons, "--memory", folder / "memory", *PIXELS)
    msoinn("memory", "delete", 1, "--memory", folder / "memory")
    return folder


def test_recall_describes_the_pictures_anew_and_leaves_the_file_alone(folder):
    before = (folder / "memory" / MAIN).read_bytes()
    assert poses(recalled(folder / "new views", folder / "memory")) == [*LESSONS.values()][:1]
    assert (folder / "memory" / MAIN).read_bytes() == before


def test_teach_saves_the_new_descriptions_and_those_of_the_history(folder, tmp_path):
    memory = shutil.copytree(folder / "memory", tmp_path / "memory")
    bag = write_bag(tmp_path / "bag", showings({"danger": (1, 1, 1)}))
    assert "described the pictures of camera anew" in msoinn("teach", bag, "--memory", memory)
    assert load_memory(memory).networks["camera"].layout.source == SignCamera().identity
    for _ in range(2):
        msoinn("memory", "undo", "--memory", memory)
    assert poses(recalled(folder / "new views", memory)) == [*LESSONS.values()]


def test_an_import_is_brought_to_the_memorys_descriptor(folder, tmp_path):
    memory, file = tmp_path / "memory", tmp_path / "pixels.zip"
    msoinn(
        "teach", write_bag(tmp_path / "bag", showings({"danger": (1, 1, 1)})), "--memory", memory
    )
    msoinn("memory", "export", file, "--memory", folder / "memory")
    msoinn("memory", "import", file, "--memory", memory)
    assert poses(recalled(folder / "new views", memory)) == [*LESSONS.values()][:1]


def test_signs_taught_with_the_first_releases_weights_recall(tmp_path):
    taught = {
        **LESSONS,
        "turn_right": (-0.8, 0.2, -0.3),
        "speed_30": (0.3, 0.3, 0.3),
        "speed_80": (0.8, 0.8, 0.8),
        "parking": (0.0, 1.0, 0.0),
    }
    memory = shutil.copytree(Path(__file__).parent / "released/format_1_signs", tmp_path / "memory")
    assert load_memory(memory).networks["camera"].layout.source != SignCamera().identity
    shown = dict.fromkeys([*taught, "speed_50", "ahead_only"], (0, 0, 0))
    bag = write_bag(tmp_path / "bag", showings(shown, view=1))
    assert poses(recalled(bag, memory)) == [*taught.values()]
