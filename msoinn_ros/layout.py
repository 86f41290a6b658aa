"""What the numbers of a modality mean, and whether an input fits a memory."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from msoinn_ros.errors import MsoinnError
from msoinn_ros.joint_space import JointSpace

POSE = "arm"  # the modality whose recall is a pose


class Mismatch(MsoinnError):
    """The inputs are not the kind that the memory was taught with."""


class EuclideanSpace:
    """Distances for every modality but the arm. `JointSpace` says what the methods do."""

    def distances(self, patterns: np.ndarray, pattern: np.ndarray) -> np.ndarray:
        return np.linalg.norm(patterns - pattern, axis=1)

    def embed(self, patterns: np.ndarray) -> np.ndarray:
        return patterns


@dataclass(frozen=True)
class Layout:
    """What a modality's numbers mean."""

    source: str  # a descriptor's identity, "joints" or "fields"
    names: tuple[str, ...] = ()  # of the joints or fields
    continuous: tuple[str, ...] = ()
    prismatic: tuple[str, ...] = ()
    mimics: tuple[str, ...] = ()  # joints that only repeat another, and need not be learnt
    overheard: bool = False  # nobody chose these names, so some may belong to other things
    grippers: tuple[str, ...] = ()

    @property
    def is_camera(self) -> bool:
        return not self.names

    @cached_property
    def joint_space(self) -> JointSpace:
        return JointSpace(self.names, self.continuous, self.prismatic)

    @property
    def space(self) -> JointSpace | EuclideanSpace:
        return self.joint_space if self.source == "joints" else EuclideanSpace()

    def fit(self, taught: "Layout | None") -> "Layout":
        """Return the layout to learn in: that of the memory, if there is one, else this one."""
        if taught is None:
            return replace(self, names=tuple(n for n in self.names if n not in self.mimics))
        if self.source != taught.source:
            raise Mismatch(
                f"the memory was taught with {taught.source}, but the input is {self.source}"
            )
        missing, extra = set(taught.names) - set(self.names), set(self.names) - set(taught.names)
        if missing or (extra and not self.overheard) or extra & {*self.grippers}:
            raise Mismatch(
                f"the memory was taught with the {taught.source} {', '.join(taught.names)}, "
                f"but the input has {', '.join(self.names)}"
            )
        return replace(
            taught,
            continuous=tuple(sorted({*taught.continuous, *self.continuous})),
            prismatic=tuple(sorted({*taught.prismatic, *self.prismatic})),
            grippers=tuple(n for n in taught.names if n in (*taught.grippers, *self.grippers)),
        )
