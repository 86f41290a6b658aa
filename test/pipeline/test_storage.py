import resource
import shutil
import signal
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from classroom import ARM, CAMERA, Classroom, pose, sign
from hypothesis import given
from hypothesis import strategies as st

from msoinn_ros.errors import MsoinnError
from msoinn_ros.layout import Mismatch
from msoinn_ros.pipeline import memory_format
from msoinn_ros.pipeline.memory_format import Damaged, decode, encode
from msoinn_ros.pipeline.samples import Sample
from msoinn_ros.memory.store import MAIN
from msoinn_ros.pipeline.storage import SPARE
from msoinn_ros.memory.store import MemoryStore
from msoinn_ros.memory.store import load_memory


@pytest.fixture(scope="module")
def memory():
    room = Classroom()
    for number in range(3):
        room.teach(sign(number), pose(number))
    return room.memory


@pytest.fixture
def store(tmp_path, memory):
    with closing(MemoryStore(tmp_path)) as store:
        store.save(memory)
        yield store


@contextmanager
def disk_full_at(size):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


def test_a_memory_comes_back_whole_and_needs_no_pickle(store, memory):
    loaded = store.load()
    assert encode(loaded) == encode(memory)
    assert loaded.pictures == memory.pictures and len(loaded.pictures) == 3
    assert loaded.knowledge["arm"].layout == ARM
    with np.load(store.folder / MAIN, allow_pickle=False) as archive:
        assert all(archive[key].dtype != object for key in archive)


def test_a_memory_in_format_1_opens_and_recalls():
    room = Classroom(memory=load_memory(Path(__file__).parent / "format_1"))
    assert all(room.recalls(sign(number), pose(number)) for number in range(3))
    room.pipeline.apply(room.pipeline.associator.undo())
    assert room.recall(sign(2)) is None


def test_two_writers_cannot_share_a_folder(store):
    with pytest.raises(MsoinnError, match="another pipeline is writing"):
        MemoryStore(store.folder)
    store.close()
    MemoryStore(store.folder).close()


def test_a_full_disk_keeps_the_last_save(store, memory):
    with pytest.raises(MsoinnError, match=r"cannot save.*last saved copy"), disk_full_at(1000):
        store.save(memory.undone())
    assert encode(store.load()) == encode(memory)
    assert not list(store.folder.glob("*.new"))


def test_a_spare_that_cannot_be_replaced_does_not_hide_that_the_memory_was(store, memory):
    (store.folder / SPARE).unlink()
    (store.folder / SPARE).mkdir()
    assert store.save(memory.undone()).startswith("the memory is saved, but its spare copy")
    assert encode(store.load()) == encode(memory.undone())
    assert not list(store.folder.glob("*.new"))


@pytest.mark.parametrize("damage", [b"", b"PK\x03\x04", b"not a memory", None])
def test_a_damaged_or_missing_file_is_refused_and_the_spare_restores_it(store, memory, damage):
    main = store.folder / MAIN
    main.unlink() if damage is None else main.write_bytes(damage)
    with pytest.raises(MsoinnError, match=f"copy .*{SPARE} over it"):
        store.load()
    shutil.copy(store.folder / SPARE, main)
    assert encode(store.load()) == encode(memory)


@given(st.floats(0, 1, exclude_max=True), st.integers(1, 255), st.booleans())
def test_no_damage_is_read_as_another_memory(memory, where, flip, cut):
    whole = encode(memory)
    data, at = bytearray(whole), int(where * len(whole))
    data[at] ^= flip
    try:
        survivor = decode(bytes(data[:at] if cut else data))
    except Damaged:
        return
    assert encode(survivor) == whole


def test_a_later_format_is_refused_and_left_alone(store, memory, monkeypatch):
    with monkeypatch.context() as later:
        later.setattr(memory_format, "VERSION", 99)
        store.save(memory)
    saved = (store.folder / MAIN).read_bytes()
    with pytest.raises(MsoinnError, match="format is version 99"):
        store.load()
    assert (store.folder / MAIN).read_bytes() == saved


@pytest.mark.parametrize(
    ("modality", "layout", "cause"),
    [
        ("camera", replace(CAMERA, source="another"), "made-up descriptor.*another"),
        ("arm", replace(ARM, names=("a", "b", "slide", "roll")), "spin.*roll"),
        ("arm", replace(ARM, names=(*ARM.names, "seventh")), "seventh"),
    ],
)
def test_inputs_that_differ_from_the_memory_are_refused(memory, modality, layout, cause):
    with pytest.raises(Mismatch, match=cause):
        Classroom(memory=memory).pipeline.feed(modality, Sample(1, layout, np.zeros(4)))


def test_a_memory_of_the_other_algorithm_is_refused(memory):
    with pytest.raises(Mismatch, match="lifelong algorithm"):
        Classroom("associator.algorithm=paper", memory=memory).play(1, sign(0))
