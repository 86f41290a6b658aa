"""Kill nodes while they teach and save. The tests do so a few times, a benchmark many."""

import random
import time
from collections import Counter

from rig import APART, NODES, SETTINGS, open_rig, picture

from msoinn_ros.memory.store import MAIN, load_memory
from msoinn_ros.waiting import wait_for

SIGNS = ("stop", "turn_left", "give_way", "no_entry", "speed_30", "turn_right")
BRISK = (*SETTINGS, "associator.teach_time=0.3", "associator.reteach_time=0.5")


def wait_for_save(rig):
    """Return while SQLite's journal exists, as it does from a save's first write to its commit."""
    journal, deadline = rig.memory / f"{MAIN}-journal", time.monotonic() + 30
    while not journal.exists():
        assert time.monotonic() < deadline, "no save began"


def begin_lesson(rig, sign, pose):
    rig.client.set_mode("teach")
    rig.arm.place(pose)
    rig.camera.show(picture(sign))


def ask(rig, sign):
    """Return the first joint of the pose that a sign recalls, or None if it is unknown."""
    rig.clear_view()
    count = len(rig.probe.recalls)
    rig.camera.show(picture(sign))
    rig.watch(0.2)
    unknown = ("too_far", "nothing_taught")
    wait_for(
        lambda: rig.probe.recalls[count:] or rig.judgements[-1].reason in unknown,
        f"a verdict on {sign}",
    )
    answers = rig.probe.recalls[count:]
    rig.camera.show(picture(None))
    return round(answers[0].position[0], 3) if answers else None


def survive_kills(folder, seeds):
    """Give a lesson and kill a node for each seed. Return counts of what happened."""
    known, counts = {}, Counter()
    with open_rig(folder, APART, BRISK) as rig:
        for number, seed in enumerate(seeds):
            rng = random.Random(seed)
            victim, sign, angle = rng.choice(NODES), rng.choice(SIGNS), round(0.1 * (number + 1), 3)
            said = len(rig.probe.announcements)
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
            rig.client.set_mode("recall")

            answer, announced = ask(rig, sign), len(rig.probe.announcements) > said
            allowed = {angle} if announced else {angle, known.get(sign)}
            assert answer in allowed, f"seed {seed}: {sign} gave {answer} after {victim} was killed"
            known[sign] = answer
            counts.update(
                {"kills": 1, "during a save": in_save, "lessons announced": announced, victim: 1}
            )
        assert {sign: ask(rig, sign) for sign in known} == known
    return counts
