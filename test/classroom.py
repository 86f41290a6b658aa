"""Made-up descriptors and poses, fed straight to the learners and the associator."""

import numpy as np

from msoinn_ros.config.configuration import load_configuration
from msoinn_ros.config.learners import LearnerSettings
from msoinn_ros.events import Mode
from msoinn_ros.layout import Layout
from msoinn_ros.memory.contents import Waypoint
from msoinn_ros.memory.edits import Edit, Verb
from msoinn_ros.pipeline.offline import Pipeline
from msoinn_ros.pipeline.samples import Sample
from msoinn_ros.records import pack
from msoinn_ros.stamps import SECOND
from msoinn_ros.wording import announcement

RADII = LearnerSettings()
DIMENSIONS, RATE = 32, 20
CAMERA = Layout("made-up descriptor")
ARM = Layout("joints", ("a", "b", "slide", "spin"), continuous=("spin",), prismatic=("slide",))
REST = np.zeros(4)
WRENCH = (
    "associator.vectors=wrench",
    "wrench_listener.topic=wrench",
    "wrench_listener.fields=data",
    "wrench_learner.scale=5",
)


def sign(number):
    """Return a unit vector; those of different numbers are far apart."""
    vector = np.random.default_rng([1, number]).normal(size=DIMENSIONS)
    return vector / np.linalg.norm(vector)


def near(vector, distance, direction=0):
    return vector + distance * sign(1000 + direction)


def pose(number):
    return np.random.default_rng([2, number]).uniform(-1, 1, 4) * [2, 2, 0.1, 3]


class Classroom:
    def __init__(self, *settings, memory=None, files=(), noise=0.05):
        self.configuration = load_configuration(files, settings)
        self.pipeline = Pipeline(self.configuration, memory)
        self.now, self.noise = 1_700_000_000 * SECOND, noise
        self.camera_offset, self.events = 0, []

    @property
    def memory(self):
        return self.pipeline.memory

    @property
    def announcements(self):
        return announcements(self.pipeline)

    def play(self, seconds, view=None, arm=REST, **others):
        """Feed both ends of a stretch of time. `view` and `arm` may be functions of the time."""
        recalls = []
        for step in range(round(seconds * RATE) + 1):
            self.now += SECOND // RATE
            rng, time = np.random.default_rng(self.now), step / RATE
            seen, held = (x(time) if callable(x) else x for x in (view, arm))
            if seen is not None:
                seen = seen + rng.normal(0, self.noise / DIMENSIONS**0.5, DIMENSIONS)
            samples = {"camera": Sample(self.now + self.camera_offset, CAMERA, seen, b"jpeg")}
            if held is not None:
                samples["arm"] = Sample(self.now, ARM, np.array(held, float))
            for name, vector in others.items():
                layout = Layout("fields", tuple(f"f{i}" for i in range(len(vector))))
                samples[name] = Sample(self.now, layout, np.array(vector, float))
            for modality, sample in samples.items():
                recalls += self.pipeline.feed(modality, sample)
                self.events += self.pipeline.events
        return recalls

    def pause(self, seconds=1.1):
        """Let time pass with no input at all."""
        self.now += round(seconds * SECOND)

    def teach(self, view, arm, seconds=2.0, **others):
        self.pause()
        self.play(0, None, arm)
        self.pipeline.set_mode(Mode.TEACH)
        self.play(seconds, view, arm, **others)
        self.pipeline.set_mode(Mode.RECALL)

    def recall(self, view, seconds=1.0):
        """Return the pose that a new showing recalls, or None."""
        self.pause()
        poses = [r.values for r in self.play(seconds, view) if r.target == "arm"]
        assert len(poses) <= 1
        return poses[0] if poses else None

    def recalls(self, view, expected):
        found = self.recall(view)
        return found is not None and np.allclose(found, expected, atol=1e-6)

    def nodes(self, modality):
        """Count the nodes that are linked to something."""
        table, entries = self.memory.nodes[modality], self.memory.entries
        if modality == "arm":
            return len(self.memory.cues["arm"])
        return sum(entries[node.cluster].state != "seen" for node in table.values())

    def states(self):
        return {entry.id: entry.state for entry in self.memory.entries.values()}

    def show(self, view, arm=REST, seconds=1.5, **others):
        """Go to a pose, show something, and take it away."""
        self.play(0.6, None, arm, **others)
        recalls = self.play(seconds, view, arm, **others)
        self.play(1.1, None, arm, **others)
        return recalls

    def edit(self, verb, entry="", argument="", poses=()):
        self.pipeline.edit(Edit(Verb(verb), str(entry), str(argument), tuple(map(Waypoint, poses))))

    def undo(self):
        self.edit("undo")

    def forget(self):
        self.pipeline.edit(self.pipeline.associator.edit_to_forget())


def announcements(pipeline):
    return [announcement(events) for events in pipeline.changes]


def contents(memory):
    """Return every row in a form that can be compared."""
    return {key: pack(record) for key, record in memory.rows.items()}


def knowledge(memory):
    """Return all that bears on what is recalled: not what was only seen, nor how often."""
    return {
        entry.id: pack([entry.name, entry.state, memory.steps(entry), [*entry.links], patterns])
        for entry in memory.entries.values()
        for patterns in [[node.pattern for node in memory.nodes[entry.modality].members(entry.id)]]
        if entry.state != "seen"
    }
