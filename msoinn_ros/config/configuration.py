"""From parameter files and `--set` to the list of nodes and their settings."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import yaml

from msoinn_ros.arm.settings import ArmSettings, CommanderSettings, JointSettings
from msoinn_ros.config.associator import AssociatorSettings
from msoinn_ros.config.inputs import CameraSettings, VectorSettings
from msoinn_ros.config.learners import ArmLearnerSettings, LearnerSettings
from msoinn_ros.config.sources import SIM_TIME, Sources
from msoinn_ros.errors import MsoinnError
from msoinn_ros.layout import POSE
from msoinn_ros.parameters import Settings, unknown

S = TypeVar("S", bound=Settings)
InputSettings = CameraSettings | JointSettings | VectorSettings

ASSOCIATOR, COMMANDER, LISTENER = "associator", "arm_commander", "joint_listener"


def input_node(modality: str, associator: AssociatorSettings) -> str:
    """Return the name of the node that turns a modality's messages into samples."""
    if modality == POSE:
        return LISTENER
    return f"{modality}_features" if modality in associator.cameras else f"{modality}_listener"


def learner_node(modality: str) -> str:
    return f"{modality}_learner"


def list_nodes(associator: AssociatorSettings) -> dict[str, type[Settings]]:
    """Return every node of a pipeline, with its kind of settings."""
    nodes: dict[str, type[Settings]] = {}
    for modality in associator.modalities[:-1]:
        camera = modality in associator.cameras
        nodes[input_node(modality, associator)] = CameraSettings if camera else VectorSettings
        nodes[learner_node(modality)] = LearnerSettings
    return nodes | {
        LISTENER: JointSettings,
        learner_node(POSE): ArmLearnerSettings,
        ASSOCIATOR: AssociatorSettings,
        COMMANDER: CommanderSettings,
    }


@dataclass(frozen=True)
class Configuration:
    nodes: Mapping[str, Settings]
    use_sim_time: bool = False

    @property
    def associator(self) -> AssociatorSettings:
        return self.of(ASSOCIATOR, AssociatorSettings)

    def of(self, node: str, kind: type[S]) -> S:
        settings = self.nodes[node]
        assert isinstance(settings, kind)
        return settings

    def input_of(self, modality: str) -> InputSettings:
        settings = self.nodes[input_node(modality, self.associator)]
        assert isinstance(settings, InputSettings)
        return settings

    def choose(self, names: Sequence[str]) -> list[str]:
        """Return the nodes that a user has named, or all if none is."""
        for name in names:
            if name not in self.nodes:
                raise MsoinnError(f"there is no node {unknown(name, self.nodes)}")
        return list(names or self.nodes)


def load_configuration(
    files: Sequence[str | Path] = (),
    assignments: Sequence[str] = (),
    namespace: str = "",
    own_nodes: Collection[str] = (),
) -> Configuration:
    """Read `files` in order, then apply each NODE.PARAMETER=VALUE. Later values win."""
    sources = Sources(files, assignments, namespace, own_nodes)
    first = sources.values(ASSOCIATOR, {ASSOCIATOR: AssociatorSettings})
    kinds = list_nodes(AssociatorSettings.build(ASSOCIATOR, first))
    sources.check_names(kinds)

    values = {node: sources.values(node, kinds) for node in kinds}
    _share(values, [LISTENER, COMMANDER], ArmSettings.names())
    _share(values, [node for node in kinds if "algorithm" in kinds[node].names()], ["algorithm"])
    nodes = {node: kind.build(node, values[node]) for node, kind in kinds.items()}
    configuration = Configuration(nodes, sources.use_sim_time(kinds))
    _check_agreement(configuration)
    return configuration


def with_default_memory(
    files: Sequence[str], assignments: Sequence[str], namespace: str, folder: Path
) -> list[str]:
    """Return the assignments, and one of `folder` unless they or the files name a memory."""
    is_named = load_configuration(files, assignments, namespace).associator.memory
    return [*assignments] if is_named else [*assignments, f"{ASSOCIATOR}.memory={folder}"]


def write_assignments(path: Path, assignments: Sequence[str], configuration: Configuration) -> None:
    """Write a parameter file that does what the assignments did in making `configuration`."""
    sources = Sources([], assignments, "")
    kinds = {node: type(settings) for node, settings in configuration.nodes.items()}
    sections = {node: sources.values(node, kinds) for node in kinds}
    if sources.assigns(SIM_TIME):
        sections[ASSOCIATOR][SIM_TIME] = configuration.use_sim_time
    document = {f"/**/{node}": {"ros__parameters": values} for node, values in sections.items()}
    path.write_text(yaml.safe_dump(document, allow_unicode=True), encoding="utf-8")


def _share(values: Mapping[str, dict[str, Any]], nodes: list[str], names: list[str]) -> None:
    """Let a value that is set on one of `nodes` stand for those that do not set it."""
    for name in names:
        if given := [values[node][name] for node in nodes if name in values[node]]:
            for node in nodes:
                values[node].setdefault(name, given[0])


def _check_agreement(configuration: Configuration) -> None:
    algorithm = configuration.associator.algorithm
    for node, settings in configuration.nodes.items():
        if getattr(settings, "algorithm", algorithm) != algorithm:
            raise MsoinnError(f"{node}.algorithm differs from associator.algorithm; set only one")
    heard = configuration.of(LISTENER, JointSettings).joints
    for joint in configuration.of(COMMANDER, CommanderSettings).joints:
        if heard and joint not in heard:
            raise MsoinnError(f"{COMMANDER}.joints has {joint}; add it to {LISTENER}.joints too")
