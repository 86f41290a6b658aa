from dataclasses import replace

import numpy as np
from classroom import DIMENSIONS, Classroom, near, pose, sign

from msoinn_ros.pipeline.associator import Change
from msoinn_ros.pipeline.memory_format import encode
from msoinn_ros.memory.store import MemoryStore
from msoinn_ros.memory.store import load_memory

PAIRS, ROUNDS, DISTRACTORS = 50, 10, 4000


def distract(room, rng):
    """Have both networks learn inputs that belong to no lesson, some right beside taught ones."""
    knowledge = {}
    for modality, known in room.memory.knowledge.items():
        network = known.network.copy()
        taught = network.patterns[network.taught]
        spread = rng.choice([0.02, 0.1, 2.0], (DISTRACTORS, 1), p=[0.1, 0.1, 0.8])
        spread *= 1 if modality == "camera" else 10
        rows = rng.choice(taught, DISTRACTORS) + spread * rng.normal(
            size=(DISTRACTORS, taught.shape[1])
        )
        knowledge[modality] = replace(known, state=network.partial_fit(rows).state())
    room.pipeline.apply(Change(replace(room.memory, knowledge=knowledge)))


def inputs_learnt(room):
    return sum(int(known.state["inputs"]) for known in room.memory.knowledge.values())


def test_fifty_pairs_survive_a_hundred_thousand_further_inputs_without_growth():
    room, rng = Classroom(), np.random.default_rng(0)
    for number in range(PAIRS):
        room.teach(sign(number), pose(number))
    before, taught, total = inputs_learnt(room), [], []
    for _ in range(ROUNDS):
        for number in range(PAIRS):
            view = sign(number) + rng.normal(0, 0.1 / DIMENSIONS**0.5, DIMENSIONS)
            room.teach(view, pose(number), seconds=1)
        distract(room, rng)
        networks = [known.network for known in room.memory.knowledge.values()]
        taught.append(sum(network.taught.sum() for network in networks))
        total.append(sum(map(len, networks)))

    assert inputs_learnt(room) - before >= 100_000
    assert all(room.recalls(sign(number), pose(number)) for number in range(PAIRS))
    assert taught[-1] == taught[ROUNDS // 2 - 1]
    # Distractors come and go, so their number wobbles about a level.
    assert total[0] > taught[0]
    assert np.mean(total[ROUNDS // 2 :]) <= max(total[: ROUNDS // 2])


def test_save_load_and_continue_equals_never_stopping(tmp_path):
    first = [(sign(0), pose(0), 2), (sign(1), pose(1), 4), (near(sign(0), 0.4), pose(0), 2)]
    second = [(sign(1), pose(2), 4), (sign(2), pose(0) + 0.001, 3), (sign(0), pose(0), 6)]
    unbroken = Classroom()
    for lesson in first:
        unbroken.teach(*lesson)
    MemoryStore(tmp_path).save(unbroken.memory)
    resumed = Classroom(memory=load_memory(tmp_path))
    resumed.now = unbroken.now

    for room in (unbroken, resumed):
        room.pipeline.apply(room.pipeline.associator.undo())
        for lesson in second:
            room.teach(*lesson)
    assert encode(resumed.memory) == encode(unbroken.memory)
    assert resumed.recalls(sign(1), pose(2))
