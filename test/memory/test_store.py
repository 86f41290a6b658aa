import resource
import signal
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from classroom import ARM, CAMERA, Classroom, contents, pose, sign
from hypothesis import given
from hypothesis import strategies as st

from msoinn_ros.errors import MsoinnError
from msoinn_ros.layout import Mismatch
from msoinn_ros.memory.edits import Edit, Verb, draft_edit
from msoinn_ros.memory.store import MAIN, MemoryReader, MemoryStore, load_memory
from msoinn_ros.pipeline.samples import Sample


@pytest.fixture(scope="module")
def memory():
    room = Classroom()
    for number in range(3):
        room.teach(sign(number), pose(number))
    return room.memory


@pytest.fixture
def store(tmp_path, memory):
    with closing(MemoryStore(tmp_path)) as store:
        store.save(memory, {})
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


def deletion(memory):
    """Return a change, and the memory after it."""
    change, after = draft_edit(memory, Edit(Verb.DELETE, "1"), 0).change, memory.copy()
    after.apply(change)
    return change, after


def test_a_memory_comes_back_whole(store, memory):
    loaded = store.load()
    assert contents(loaded) == contents(memory)
    assert [loaded.picture("camera", entry) for entry in loaded.entries] == [b"jpeg"] * 3
    assert loaded.networks["arm"].layout == ARM


def test_a_change_is_written_in_place(store, memory):
    (change, after), file = deletion(memory), (store.folder / MAIN).stat().st_ino
    store.save(memory, change)
    assert contents(load_memory(store.folder)) == contents(after)
    assert (store.folder / MAIN).stat().st_ino == file


def test_a_file_that_was_removed_meanwhile_is_written_whole(store, memory):
    (store.folder / MAIN).unlink()
    change, after = deletion(memory)
    store.save(memory, change)
    assert contents(load_memory(store.folder)) == contents(after)


@pytest.mark.parametrize("name", ["a b", "50%?#", "gedächtnis"])
def test_any_folder_name_will_do(tmp_path, memory, name):
    with closing(MemoryStore(tmp_path / name)) as store:
        store.save(memory, {})
    assert contents(load_memory(tmp_path / name)) == contents(memory)


def test_two_writers_cannot_share_a_folder(store):
    with pytest.raises(MsoinnError, match="another pipeline is writing"):
        MemoryStore(store.folder)
    store.close()
    MemoryStore(store.folder).close()


@pytest.mark.parametrize("whole", [False, True])
def test_a_full_disk_keeps_the_last_save_and_the_next_one_works(store, memory, whole):
    change, after = deletion(memory)
    with pytest.raises(MsoinnError, match=r"cannot save.*last saved copy"), disk_full_at(1000):
        store.save(memory, change, whole)
    assert contents(load_memory(store.folder)) == contents(memory)
    assert not list(store.folder.glob("*.new"))
    store.save(memory, change)
    assert contents(load_memory(store.folder)) == contents(after)


def test_a_writer_that_is_killed_in_mid_change_leaves_the_memory_as_it_was(store, memory):
    program = f"""if True:
        import os, sqlite3
        database = sqlite3.connect({str(store.folder / MAIN)!r})
        database.execute("PRAGMA cache_size = 1")
        database.execute("UPDATE nodes SET record = zeroblob(100000)")
        os._exit(0)"""
    before = (store.folder / MAIN).read_bytes()
    subprocess.run([sys.executable, "-c", program], check=True)
    assert (store.folder / MAIN).read_bytes() != before
    assert contents(load_memory(store.folder)) == contents(memory)


@pytest.mark.parametrize("damage", [b"", b"SQLite format 3\0", b"not a memory"])
def test_a_damaged_file_is_refused_and_left_alone(store, damage):
    (store.folder / MAIN).write_bytes(damage)
    with pytest.raises(MsoinnError, match="is damaged"):
        store.load()
    assert (store.folder / MAIN).read_bytes() == damage


@pytest.fixture(scope="module")
def saved(memory, tmp_path_factory):
    with closing(MemoryStore(tmp_path_factory.mktemp("saved"))) as store:
        store.save(memory, {})
    return (store.folder / MAIN).read_bytes()


@given(st.floats(0, 1, exclude_max=True), st.integers(1, 255), st.booleans())
def test_no_damage_is_read_as_another_memory(memory, saved, where, flip, cut):
    used = np.flatnonzero(np.frombuffer(saved, np.uint8))
    data, at = bytearray(saved), used[int(where * len(used))]
    data[at] ^= flip
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, MAIN).write_bytes(data[:at] if cut else data)
        try:
            survivor = load_memory(Path(folder))
        except MsoinnError:
            return
    assert contents(survivor) == contents(memory)


def test_a_later_format_is_refused_and_left_alone(store):
    with closing(sqlite3.connect(store.folder / MAIN)) as database:
        database.execute("PRAGMA user_version = 99")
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
    pipeline = Classroom(memory=memory).pipeline
    with pytest.raises(Mismatch, match=cause):
        for stamp in (1, 2):
            pipeline.feed(modality, Sample(stamp, layout, np.zeros(4)))


def test_a_memory_of_the_other_algorithm_is_refused(memory):
    with pytest.raises(Mismatch, match="lifelong algorithm"):
        Classroom("associator.algorithm=paper", memory=memory).play(1, sign(0))


def test_a_reader_follows_each_saved_change_and_keeps_what_has_not_changed(memory, tmp_path):
    memory, reader = memory.copy(), MemoryReader(tmp_path)
    with closing(MemoryStore(tmp_path)) as store:
        store.save(memory, {})
        assert reader.refresh() and not reader.refresh()
        untouched = reader.memory.entries[2]
        for edit in (Edit(Verb.RENAME, "0", "bin"), Edit(Verb.DELETE, "1"), Edit(Verb.UNDO)):
            change = draft_edit(memory, edit, 0).change
            store.save(memory, change)
            memory.apply(change)
            assert reader.refresh() and contents(reader.memory) == contents(memory)
    assert reader.memory.entries[2] is untouched
