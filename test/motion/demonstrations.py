"""A person's pick-and-place, as teleoperation gives it: tremor, 15 Hz, and few full stops."""

import numpy as np

ARM = ("j1", "j2", "j3", "j4", "j5", "j6")
RATE, OPEN, SHUT = 15, 0.8, 0.25


def pick_and_place(seed, tremor=0.006, seconds=20):
    """Return times, the (n, 7) readings with the gripper last, and the two places where it acts."""
    rng = np.random.default_rng(seed)
    home, pick, place = rng.uniform(-1.2, 1.2, (3, 6))
    lift = rng.uniform(0.1, 0.3, 6)
    goals = [pick + lift, pick, pick + lift, place + lift, place, place + lift, home]
    # The moves overlap, so that the arm only slows between them. In 20ths of the time:
    spans = np.array(
        [(1, 4.4), (4, 5.5), (6.6, 8.2), (7.8, 11.6), (11.2, 12.7), (13.8, 15.4), (15, 19)]
    )
    times = np.arange(seconds * RATE) / RATE

    def ramp(start, end):
        x = np.clip((times * 20 / seconds - start) / (end - start), 0, 1)[:, None]
        return x**3 * (10 - 15 * x + 6 * x * x)

    arm = home + sum(ramp(*s) * way for s, way in zip(spans, np.diff([home, *goals], axis=0)))
    phases, pitches = rng.uniform(0, 6.3, 7), rng.uniform(1, 6, 7)
    shake = tremor * np.sin(2 * np.pi * pitches * times[:, None] + phases)
    gripper = OPEN + (SHUT - OPEN) * (ramp(5.6, 6.5) - ramp(12.8, 13.7))
    readings = np.hstack([arm, gripper]) + shake + rng.normal(0, tremor / 3, (len(times), 7))
    return times, readings, np.array([pick, place])


def distances(poses, vertices):
    """Return how far each pose is from the lines between the vertices, on its worst joint."""
    starts, ways = vertices[:-1], np.diff(vertices, axis=0)
    offsets = poses[:, None] - starts
    shares = np.clip((offsets * ways).sum(2) / np.maximum((ways * ways).sum(1), 1e-18), 0, 1)
    return np.abs(offsets - shares[..., None] * ways).max(2).min(1)


def gripper_changes(steps):
    """Return the arm's pose and the gripper's new value, for each step at which it acts."""
    rows = np.flatnonzero(np.diff(steps[:, -1])) + 1
    assert np.array_equal(steps[rows, :-1], steps[rows - 1, :-1])
    return steps[rows, :-1], steps[rows, -1]
