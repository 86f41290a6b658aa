import numpy as np
from classroom import DIMENSIONS, Classroom, contents, knowledge, near, pose, sign

from msoinn_ros.memory import growth, history
from msoinn_ros.memory.store import MemoryStore, load_memory

PAIRS, ROUNDS, STRANGERS = 20, 6, 40


def test_pairs_survive_repeated_lessons_and_endless_strangers_without_growth(monkeypatch):
    for limit, value in {"MOST_SEEN": 30, "MOST_POSES": 40, "MOST_MAP_NODES": 100}.items():
        monkeypatch.setattr(growth, limit, value)
    monkeypatch.setattr(history, "MOST_CHANGES", 30)
    room, rng, rows = Classroom(), np.random.default_rng(0), []
    for turn in range(ROUNDS):
        for number in range(PAIRS):
            view = sign(number) + rng.normal(0, 0.1 / DIMENSIONS**0.5, DIMENSIONS)
            room.teach(view, pose(number), seconds=1)
        before = knowledge(room.memory)
        for stranger in range(100 + turn * STRANGERS, 100 + (turn + 1) * STRANGERS):
            room.show(sign(stranger), pose(stranger), seconds=0.6)
        assert knowledge(room.memory) == before
        rows.append(len(room.memory.rows))

    assert all(room.recalls(sign(number), pose(number)) for number in range(PAIRS))
    assert room.nodes("camera") == room.nodes("arm") == PAIRS
    assert len(room.memory.seen["camera"]) == 30 and len(room.memory.history) == 30
    assert max(rows[ROUNDS // 2 :]) <= rows[ROUNDS // 2 - 1] + 14  # the arm's go a tenth at a time


def test_a_thing_that_keeps_changing_keeps_a_bounded_number_of_views():
    room = Classroom()
    for step in range(30):
        room.show(lambda t, step=step: near(sign(0), 0.6 * step + 0.3 * t), seconds=2)
    assert len(room.memory.entries) == 1
    assert len(room.memory.nodes["camera"]) == growth.MOST_VIEWS


def test_save_load_and_continue_equals_never_stopping(tmp_path):
    first = [(sign(0), pose(0), 2), (sign(1), pose(1), 4), (near(sign(0), 0.4), pose(0), 2)]
    second = [(sign(1), pose(2), 4), (sign(2), pose(0) + 0.001, 3), (sign(0), pose(0), 6)]
    unbroken = Classroom()
    for lesson in first:
        unbroken.teach(*lesson)
    MemoryStore(tmp_path).save(unbroken.memory, {})
    rooms = [Classroom(memory=memory) for memory in (unbroken.memory, load_memory(tmp_path))]
    for room in rooms:
        room.now = unbroken.now
        room.undo()
        for lesson in second:
            room.teach(*lesson)
    assert contents(rooms[0].memory) == contents(rooms[1].memory)
    assert rooms[1].recalls(sign(1), pose(2))
