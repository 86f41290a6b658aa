"""The parameters of the learners."""

from dataclasses import dataclass

from msoinn_ros.association.matches import Radii
from msoinn_ros.errors import MsoinnError
from msoinn_ros.parameters import Settings, parameter

_RADIUS = (1e-9, 1e9)


@dataclass(frozen=True)
class AlgorithmSettings(Settings):
    """The learners and the associator must agree on this."""

    algorithm: str = parameter(
        "lifelong",
        "`paper` learns from every input, as printed, and cannot enable motion.",
        choices=("lifelong", "paper"),
    )


@dataclass(frozen=True)
class NetworkSettings(AlgorithmSettings):
    """What every learner has. All but `algorithm` apply to the paper's algorithm alone."""

    tau: float = parameter(0.0, "Paper: fixed threshold per axis; 0 for dynamic.", within=(0, 1e9))
    phi: float = parameter(0.0, "Paper: absolute join per axis; 0 for relative.", within=(0, 1e9))
    psi: float = parameter(1.0, "Paper: relative join tolerance.", within=(0, 1e3))
    cleanup_interval: int = parameter(100, "Paper: lambda.", within=(1, 1e9))
    max_edge_age: int = parameter(50, "Paper: age_dead.", within=(1, 1e9))
    c1: float = parameter(0.1, "Paper: prunes nodes with one neighbour.", within=(0, 1e3))
    c2: float = parameter(0.01, "Paper: prunes nodes with two neighbours.", within=(0, 1e3))
    connect_new_nodes: bool = parameter(True, "Paper: step 6c.")
    remove_longest_edge: bool = parameter(True, "Paper: step 8b.")
    remove_sparsest_node: bool = parameter(True, "Paper: step 8c.")
    insert_nodes: bool = parameter(True, "Paper: step 8d.")
    prune: bool = parameter(True, "Paper: step 8e.")
    join_clusters: bool = parameter(True, "Paper: step 8f.")
    noise: float = parameter(
        0.0, "Paper: deviation of the noise added to each value learnt.", within=(0, 1e9)
    )


@dataclass(frozen=True)
class LearnerSettings(NetworkSettings):
    """For cameras and other vectors. Radii are Euclidean, and suit the shipped descriptor."""

    scale: float = parameter(
        1.0,
        "Multiplies every radius: how far apart two different things are.",
        within=_RADIUS,
        live=True,
    )
    node_radius: float = parameter(
        0.25, "A node stands for inputs this near.", within=_RADIUS, live=True
    )
    same_radius: float = parameter(
        0.3, "This near a taught thing, a new pose re-teaches it.", within=_RADIUS, live=True
    )
    recall_radius: float = parameter(
        0.55, "Further from everything taught, an input is unknown.", within=_RADIUS, live=True
    )
    margin: float = parameter(
        0.1, "How much nearer than any other answer a recall must be.", within=(0, 1e9), live=True
    )
    change_radius: float = parameter(
        0.6,
        "An input this far from its showing's mean is another thing.",
        within=_RADIUS,
        live=True,
    )
    patience: float = parameter(
        0.2, "Seconds that another thing must last to end a showing.", within=(0, 1)
    )
    smoothing: float = parameter(0.4, "Seconds over which inputs are averaged.", within=(0, 3))

    @property
    def radii(self) -> Radii:
        return Radii(*(self.scale * r for r in (self.same_radius, self.recall_radius, self.margin)))

    def check(self) -> None:
        if self.same_radius > self.recall_radius:
            raise MsoinnError("same_radius is above recall_radius; lower it")


@dataclass(frozen=True)
class ArmLearnerSettings(NetworkSettings):
    stillness: float = parameter(
        0.01, "In a hold, every joint stays within a band this wide, in rad.", within=(0.001, 0.03)
    )
