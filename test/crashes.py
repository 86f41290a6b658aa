"""Kill nodes while they teach and save. The tests do so a few times, a benchmark many."""

import random
import time
from collections import Counter
from contextlib import closing

import numpy as np
from rig import APART, NODES, SETTINGS, open_rig, picture

from msoinn_ros.clustering import MSoinn
from msoinn_ros.layout import Layout
from msoinn_ros.pipeline.knowledge import Knowledge
from msoinn_ros.memory.memory import Memory
from msoinn_ros.memory.store import MAIN
from msoinn_ros.memory.store import MemoryStore
from msoinn_ros.memory.store import load_memory
from msoinn_ros.waiting import wait_for

SIGNS = ("stop", "turn_left", "give_way", "no_entry", "speed_30", "turn_right")
BRISK = (*SETTINGS, "associator.teach_time=0.3", "associator.reteach_time=0.5")


def make_heavy(folder):
    """Start a memory with a large idle network, so that a save lasts long enough to be hit."""
    network = MSoinn(tau=0.01).partial_fit(np.random.default_rng(0).random((100, 5000)))
    knowledge = {"ballast": Knowledge(Layout("fields"), "lifelong", network.state())}
    with closing(MemoryStore(folder)) as store:
        store.save(Memory(knowledge, next_ids={"ballast": network.next_id}))


def wait_for_save(rig):
    draft, deadline = rig.memory / f"{MAIN}.new", time.monotonic() + 30
    while not draft.exists():
        assert time.monotonic() < deadline, "no save began"
        time.sleep(0.001)


def begin_lesson(rig, sign, pose):
    rig.operator.call("teach")
    rig.arm.place(pose)
    rig.camera.show(picture(sign))


def ask(rig, sign):
    """Return the first joint of the pose that a sign recalls, or None if it is unknown."""
    rig.clear_view()
    count = len(rig.operator.recalls)
    rig.camera.show(picture(sign))
    rig.watch(0.2)
    unknown = ("unknown", "nothing has been taught")
    wait_for(
        lambda: rig.operator.recalls[count:] or rig.judgements[-1].state.startswith(unknown),
        f"a verdict on {sign}",
    )
    answers = rig.operator.recalls[count:]
    rig.camera.show(picture(None))
    return round(answers[0].position[0], 3) if answers else None


def survive_kills(folder, seeds):
    """Give a lesson and kill a node for each seed. Return counts of what happened."""
    make_heavy(folder)
    known, counts = {}, Counter()
    with open_rig(folder, APART, BRISK) as rig:
        for number, seed in enumerate(seeds):
            rng = random.Random(seed)
            victim, sign, angle = rng.choice(NODES), rng.choice(SIGNS), round(0.1 * (number + 1), 3)
            said = len(rig.operator.announcements)
            begin_lesson(rig, sign, [angle, 0, 0])
            if in_save := rng.random() < 0.5:
                wait_for_save(rig)
            else:
                rig.watch(rng.uniform(0, 1))
            rig.kill(victim)
            rig.camera.show(picture(None))
            load_memory(folder)
            rig.start(victim)
            rig.wait_until_ready()
            rig.operator.call("teach", on=False)
            rig.operator.call("save")  # also clears a draft that the kill left behind

            answer, announced = ask(rig, sign), len(rig.operator.announcements) > said
            allowed = {angle} if announced else {angle, known.get(sign)}
            assert answer in allowed, f"seed {seed}: {sign} gave {answer} after {victim} was killed"
            known[sign] = answer
            counts.update(
                {"kills": 1, "during a save": in_save, "lessons announced": announced, victim: 1}
            )
        assert {sign: ask(rig, sign) for sign in known} == known
    return counts
