"""Memories as releases have saved them. The files in `released` must never be made anew."""

import shutil
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from classroom import WRENCH, Classroom, contents, pose, sign
from commands import msoinn

from msoinn_ros.errors import MsoinnError
from msoinn_ros.memory.store import MAIN, MemoryStore, load_memory

RELEASED = Path(__file__).parent / "released"


def reopened(name, folder):
    """Return a released memory, once a writer has saved it in today's format."""
    shutil.copytree(RELEASED / name, folder, dirs_exist_ok=True)
    with closing(MemoryStore(folder)) as store:
        store.save(store.load(), {})
    assert contents(load_memory(folder)) == contents(load_memory(RELEASED / name))
    for file in (RELEASED / name).glob("*.npz"):
        assert (folder / file.name).read_bytes() == file.read_bytes()
    return load_memory(folder)


def test_format_1_keeps_its_signs_their_numbers_their_pictures_and_its_undo_step(tmp_path):
    room = Classroom(memory=reopened("format_1", tmp_path))
    assert all(room.recalls(sign(number), pose(number)) for number in range(3))
    for number in range(3):
        assert room.memory.entries[number].name == f"sign {number}"
        assert room.memory.picture("camera", number) == b"jpeg"
    room.undo()
    assert room.recall(sign(2)) is None and room.recalls(sign(1), pose(1))
    room.teach(sign(7), pose(7))
    assert room.recalls(sign(7), pose(7)) and room.recalls(sign(0), pose(0))


@pytest.mark.parametrize("name", ["format_1_retaught", "format_2"])
def test_other_modalities_and_the_undoing_of_a_reteaching_come_along(tmp_path, name):
    room = Classroom(*WRENCH, "associator.cues=camera,wrench", memory=reopened(name, tmp_path))
    assert all(room.recalls(sign(number), pose(number)) for number in range(3))
    room.pause()
    felt = {r.target: r.values for r in room.play(1, None, None, wrench=[0, 10])}
    assert np.allclose(felt["arm"], pose(1)) and np.linalg.norm(felt["camera"] - sign(1)) < 0.1
    room.undo()
    assert room.recalls(sign(2), pose(1))


def test_a_memory_of_the_papers_algorithm_recalls_and_goes_on_learning(tmp_path):
    paper = ("associator.algorithm=paper", "associator.agreement=0", "*.tau=0.05", "*.phi=0.05")
    room = Classroom(*paper, "*.cleanup_interval=9999", memory=reopened("format_1_paper", tmp_path))
    room.teach(sign(3), pose(3), seconds=4)
    assert all(room.recalls(sign(number), pose(number)) for number in range(4))


def test_reading_format_1_writes_nothing_and_the_first_edit_migrates_it(tmp_path):
    shutil.copytree(RELEASED / "format_1", tmp_path, dirs_exist_ok=True)
    assert "sign 2" in msoinn("memory", "list", "--memory", tmp_path)
    assert [file.name for file in tmp_path.iterdir()] == ["memory.npz"]
    msoinn("memory", "rename", 2, "bin", "--memory", tmp_path)
    assert (tmp_path / MAIN).exists() and load_memory(tmp_path).entries[2].name == "bin"


@pytest.mark.parametrize("damage", [b"", b"PK\x03\x04", None])
def test_a_damaged_format_1_is_refused_and_its_spare_is_named(tmp_path, damage):
    shutil.copy(RELEASED / "format_1" / "memory.npz", tmp_path / "spare.npz")
    if damage is not None:
        (tmp_path / "memory.npz").write_bytes(damage)
    with pytest.raises(MsoinnError, match=r"copy .*spare.npz over it"):
        MemoryStore(tmp_path).load()
