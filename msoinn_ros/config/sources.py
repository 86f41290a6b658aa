"""Work out what files and assignments give each node, and tell a slip from another's section."""

import difflib
import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import Any, get_args, get_origin

import yaml

from msoinn_ros.config.parameter_files import Section, read_sections
from msoinn_ros.config.ros_arguments import OWN_NODES, RCLPY_PARAMETERS
from msoinn_ros.config.yaml_files import locate
from msoinn_ros.errors import MsoinnError
from msoinn_ros.parameters import Settings, accepts, unknown

Kinds = Mapping[str, type[Settings]]  # each node's kind of settings

SIM_TIME = "use_sim_time"

_TRUTHS = dict.fromkeys(("y", "yes", "true", "on"), True) | dict.fromkeys(
    ("n", "no", "false", "off"), False
)
_COMMON_NAMES = {"joints", "topic", SIM_TIME}  # which say nothing about whose a section is


class Sources:
    """Parameter files, and then NODE.PARAMETER=VALUE assignments. Later ones win.

    `own_nodes` are those that this process runs; by default, all.
    """

    def __init__(
        self,
        files: Sequence[str | Path],
        assignments: Sequence[str],
        namespace: str,
        own_nodes: Collection[str] = (),
    ) -> None:
        self._files = [(path, read_sections(path)) for path in map(locate, files)]
        self._assignments = [_parse(assignment) for assignment in assignments]
        self._namespace, self._own_nodes = namespace.strip("/"), own_nodes

    def values(self, node: str, kinds: Kinds) -> dict[str, Any]:
        """Return what is set for a node, each value read as its parameter's type."""
        types = _types(kinds[node])
        values = {
            name: _read(value, types.get(name))
            for _, sections in self._files
            for section in self._applying(sections, node)
            for name, value in section.values.items()
            if name in types or not (section.is_wild or name.startswith(RCLPY_PARAMETERS))
        }
        for target, name, text in self._assignments:
            if target == node or (target == OWN_NODES and node in self._takers(name, kinds)):
                values[name] = _read(_listed(text, types.get(name)), types.get(name))
        values.pop(SIM_TIME, None)
        return values

    def assigns(self, name: str) -> bool:
        return any(name == assigned for _, assigned, _ in self._assignments)

    def use_sim_time(self, nodes: Collection[str]) -> bool:
        """Return the last value that is given to any of the nodes, as they must all agree."""
        given = [
            section.values[SIM_TIME]
            for _, sections in self._files
            for section in self._applying(sections, *nodes)
            if SIM_TIME in section.values
        ] + [text for _, name, text in self._assignments if name == SIM_TIME]
        value = _read(given[-1], bool) if given else False
        if not isinstance(value, bool):
            raise MsoinnError(f"{SIM_TIME} is {value!r}; it must be true or false")
        return value

    def check_names(self, kinds: Kinds) -> None:
        """Raise `MsoinnError` for what was surely meant for our nodes, and reaches none."""
        known = {name for kind in kinds.values() for name in _types(kind)}
        for target, name, _ in self._assignments:
            if target == OWN_NODES and name not in known:
                raise MsoinnError(f"no node has a parameter {unknown(name, known)}")
            if target != OWN_NODES and target not in kinds:
                raise _no_node(target, kinds)
        for path, sections in self._files:
            applying = self._applying(sections, *kinds)
            for section in sections:
                if section.is_wild and section in applying:
                    _check_wild(section, kinds)
                elif section.node not in kinds and _is_misnamed(section, kinds, not applying):
                    raise _no_node(section.node, kinds)
            if not applying and any(section.node in kinds for section in sections):
                raise MsoinnError(
                    f"no section of {path} applies in the namespace /{self._namespace}"
                )

    def _applying(self, sections: list[Section], *nodes: str) -> list[Section]:
        """Return rcl's choice, after the sections that it would skip for naming no namespace."""
        chosen = [s for s in sections if any(s.matches(self._namespace, node) for node in nodes)]
        return [s for s in sections if s.name in nodes and s not in chosen] + chosen

    def _takers(self, name: str, kinds: Kinds) -> list[str]:
        takers = [node for node, kind in kinds.items() if name in _types(kind)]
        return [node for node in takers if node in self._own_nodes] or takers


def _parse(assignment: str) -> tuple[str, str, str]:
    key, equals, text = assignment.partition("=")
    node, dot, name = key.strip().partition(".")
    if not (equals and dot):
        raise MsoinnError(f"cannot read {assignment!r}; write NODE.PARAMETER=VALUE")
    return node, name, text.strip()


def _types(kind: type[Settings]) -> dict[str, Any]:
    return {declared.name: declared.type for declared in fields(kind)} | {SIM_TIME: bool}


def _listed(text: str, kind: Any) -> Any:
    """Return the items of `a,b` or `[a, b]`, if the parameter is a list."""
    if get_origin(kind) is tuple:
        with suppress(yaml.YAMLError):
            return yaml.load(text if text.startswith("[") else f"[{text}]", yaml.BaseLoader)
    return text


def _read(value: Any, kind: Any) -> Any:
    """Read text as rcl would for that type. What does not fit is left for validation to name."""
    if isinstance(value, list) and get_origin(kind) is tuple:
        return [_read(item, get_args(kind)[0]) for item in value]
    if isinstance(value, str) and kind is bool:
        return _TRUTHS.get(value.lower(), value)
    if isinstance(value, str) and kind in (int, float):
        with suppress(ValueError):
            if re.fullmatch(r"[-+]?(0[0-7]+|0[xX][0-9a-fA-F]+|\d+)", value):  # as C reads them
                return int(value, 8 if re.fullmatch("[-+]?0[0-7]+", value) else 0)
            return float(re.sub(r"(?i)\.(inf|nan)", r"\1", value))
    return value


def _check_wild(section: Section, kinds: Kinds) -> None:
    """Other packages' keys may stand here. A slip nearly has our name, and a value that suits."""
    declared = {field.name: field for kind in kinds.values() for field in fields(kind)}
    for name in section.values.keys() - declared.keys() - {SIM_TIME}:
        for meant in difflib.get_close_matches(name, declared, 1, 0.85):
            if accepts(declared[meant], _read(section.values[name], declared[meant].type)):
                raise MsoinnError(f"no node has a parameter {unknown(name, [meant])}")


def _is_misnamed(section: Section, kinds: Kinds, is_only_hope: bool) -> bool:
    """Tell whether a section holds only our parameters, and its name or its file gives it away."""
    names = section.values.keys() - {SIM_TIME}
    fitting = [node for node, kind in kinds.items() if names and names <= _types(kind).keys()]
    if section.is_wild or not names:
        return False
    if section.node.endswith("_listener") and "fields" in names:
        return True
    is_close = bool(difflib.get_close_matches(section.node, fitting, 1, 0.75))
    return is_close or bool(is_only_hope and fitting and names - _COMMON_NAMES)


def _no_node(name: str, kinds: Kinds) -> MsoinnError:
    return MsoinnError(
        f"there is no node {unknown(name, kinds)} "
        "(a new modality is named in associator.cameras or associator.vectors)"
    )
