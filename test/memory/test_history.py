"""Any course of lessons, showings and edits can be undone, and never disturbs another entry."""

from contextlib import closing, suppress

import numpy as np
import pytest
from classroom import ARM, Classroom, contents, knowledge, pose, sign

from msoinn_ros.errors import MsoinnError
from msoinn_ros.events import Mode
from msoinn_ros.memory.archive import read_archive, write_archive
from msoinn_ros.memory.store import MemoryStore, load_memory


def act(room, rng):
    """Do one random thing, and return the entries that it may have changed."""
    known = sorted(room.memory.entries) or [0]
    one, other = map(int, rng.choice(known, 2))
    view, held = sign(rng.integers(6)), pose(rng.integers(3)) + [0.02 * rng.integers(3), 0, 0, 0]
    verb = rng.choice(["teach", "teach", "show", "rename", "delete", "adopt", "ignore", "edit"])
    said = len(room.pipeline.changes)
    if verb == "teach":
        room.teach(view, held, seconds=rng.choice([0.6, 1.2, 3.2]))
        return {events[0].id for events in room.pipeline.changes[said:]}
    if verb == "show":
        room.show(view, held)
        return set()
    with suppress(MsoinnError):
        argument = other if verb == "adopt" else f"name {rng.integers(4)}"
        room.edit(verb, one, argument, (dict(zip(ARM.names, held)),))
    return {one, other} if verb == "adopt" else {one}


@pytest.mark.parametrize("seed", range(12))
def test_every_change_is_saved_leaves_the_others_alone_and_is_undone_in_turn(seed, tmp_path):
    room, rng, states = Classroom(), np.random.default_rng(seed), []
    with closing(MemoryStore(tmp_path)) as store:
        for _ in range(25):
            before, known, depth = (
                room.memory.copy(),
                knowledge(room.memory),
                len(room.memory.history),
            )
            touched, now = act(room, rng), knowledge(room.memory)
            assert {entry for entry in known | now if known.get(entry) != now.get(entry)} <= touched
            assert len(room.memory.history) - depth in ([1] if known != now else [0, 1])
            states += [known] * (len(room.memory.history) - depth)
            store.save(before, room.memory.changes_since(before.rows))
    write_archive(room.memory, tmp_path / "sound.zip")
    read_archive(tmp_path / "sound.zip")

    restarted = Classroom(memory=load_memory(tmp_path))
    assert contents(restarted.memory) == contents(room.memory)
    for state in reversed(states):
        restarted.undo()
        assert knowledge(restarted.memory) == state
    assert not restarted.memory.history


def test_undo_reaches_past_a_hundred_changes_and_any_number_of_showings():
    room = Classroom()
    room.teach(sign(0), pose(0))
    room.teach(sign(0), pose(1), seconds=3)
    room.pipeline.set_mode(Mode.OBSERVE)
    for number in range(150):
        room.edit("rename", 0, f"name {number}")
        if number % 5 == 0:
            room.show(sign(10 + number), pose(10 + number), seconds=0.6)
    for _ in range(151):
        room.undo()
    assert room.recalls(sign(0), pose(0)) and room.memory.entries[0].name == "sign 0"
