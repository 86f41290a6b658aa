"""From parameter files and `--set` to the list of nodes and their settings."""

import difflib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, TypeVar

import yaml

from msoinn_ros.arm.settings import ArmSettings, CommanderSettings, JointSettings
from msoinn_ros.errors import MsoinnError
from msoinn_ros.parameters import Settings, unknown
from msoinn_ros.pipeline.associator_settings import AssociatorSettings
from msoinn_ros.pipeline.camera_features import CameraSettings
from msoinn_ros.pipeline.learner_settings import ArmLearnerSettings, LearnerSettings
from msoinn_ros.pipeline.parameter_files import EVERY_NODE, locate, read_sections
from msoinn_ros.pipeline.samples import POSE
from msoinn_ros.pipeline.vector_listener import VectorSettings

S = TypeVar("S", bound=Settings)
Section = tuple[str, Mapping[str, Any]]
InputSettings = CameraSettings | JointSettings | VectorSettings

ASSOCIATOR, COMMANDER, LISTENER = "associator", "arm_commander", "joint_listener"
SIM_TIME = "use_sim_time"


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
    files: Sequence[str | Path] = (), assignments: Sequence[str] = (), namespace: str = ""
) -> Configuration:
    """Read `files` in order, then apply each NODE.PARAMETER=VALUE. Later values win."""
    from_files = [section for file in files for section in read_sections(locate(file), namespace)]
    typed = [_parse(assignment) for assignment in assignments]
    sections = from_files + typed
    associator = AssociatorSettings.build(
        ASSOCIATOR, _values(ASSOCIATOR, AssociatorSettings, sections)
    )
    kinds = list_nodes(associator)
    ours = [section for section in from_files if not _is_foreign(section, kinds)]
    _check_names(ours + typed, kinds)

    values = {node: _values(node, kind, sections) for node, kind in kinds.items()}
    _share(values, [LISTENER, COMMANDER], ArmSettings.names())
    _share(values, [node for node in kinds if "algorithm" in kinds[node].names()], ["algorithm"])
    nodes = {node: kind.build(node, values[node]) for node, kind in kinds.items()}
    sim_time = [False, *(section[SIM_TIME] for _, section in ours + typed if SIM_TIME in section)]
    configuration = Configuration(nodes, sim_time[-1])
    _check_agreement(configuration)
    return configuration


class _Typed(str):
    """A value from the command line, which is read as YAML unless the parameter is text."""


def _parse(assignment: str) -> Section:
    key, equals, text = assignment.partition("=")
    node, dot, name = key.strip().partition(".")
    if not (equals and dot):
        raise MsoinnError(f"cannot read {assignment!r}; write NODE.PARAMETER=VALUE")
    text = text.strip()
    return node, {name: _read_typed(text, bool) if name == SIM_TIME else _Typed(text)}


def _read_typed(text: str, kind: Any) -> Any:
    if kind is str:
        return str(text)
    listed = kind not in (bool, int, float) and not text.startswith("[")
    loader = yaml.BaseLoader if kind == tuple[str, ...] else yaml.SafeLoader
    try:
        return yaml.load(f"[{text}]" if listed else str(text), loader)
    except yaml.YAMLError:
        return str(text)  # validation then says what the parameter takes


def _values(node: str, kind: type[Settings], sections: Iterable[Section]) -> dict[str, Any]:
    types = {declared.name: declared.type for declared in fields(kind)}
    return {
        name: _read_typed(value, types.get(name, str)) if isinstance(value, _Typed) else value
        for target, section in sections
        for name, value in section.items()
        if name != SIM_TIME and (target == node or (target == EVERY_NODE and name in types))
    }


def _is_foreign(section: Section, kinds: Mapping[str, type[Settings]]) -> bool:
    """Tell a section for another package's node from a misspelling of one of ours."""
    node, values = section
    names = set(values) - {SIM_TIME}
    looks_ours = any(names and names <= set(kind.names()) for kind in kinds.values())
    return not (node == EVERY_NODE or looks_ours or difflib.get_close_matches(node, kinds, 1, 0.75))


def _check_names(sections: Iterable[Section], kinds: Mapping[str, type[Settings]]) -> None:
    known = {name for kind in kinds.values() for name in kind.names()} | {SIM_TIME}
    for node, values in sections:
        if node != EVERY_NODE and node not in kinds:
            raise MsoinnError(
                f"there is no node {unknown(node, kinds)} "
                "(a new modality is named in associator.cameras or associator.vectors)"
            )
        if node == EVERY_NODE and (strangers := values.keys() - known):
            raise MsoinnError(f"no node has a parameter {unknown(min(strangers), known)}")
        if not isinstance(values.get(SIM_TIME, False), bool):
            raise MsoinnError(f"{SIM_TIME} is {values[SIM_TIME]!r}; it must be true or false")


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
