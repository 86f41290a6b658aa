"""Let a person edit an entry's steps as YAML, and check what they have typed."""

import os
import shlex
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import yaml

from msoinn_ros.config.yaml_files import read_yaml
from msoinn_ros.errors import MsoinnError
from msoinn_ros.layout import POSE
from msoinn_ros.memory.contents import Entry
from msoinn_ros.memory.edits import checked_steps
from msoinn_ros.memory.memory import Memory
from msoinn_ros.wording import printable

Steps = tuple[dict[str, float], ...]

_HEADING = "# The steps of {}. Values are in radians, or in metres for a joint that slides.\n"
_SHAPE = "it must be a list of steps, each `- joints:` with a value for every joint"


def edited_steps(memory: Memory, entry: Entry) -> Steps:
    """Return the steps as the editor left them. After an error, the file is kept and named."""
    if POSE not in memory.networks:
        checked_steps(memory, [])
    blank = [dict.fromkeys(memory.networks[POSE].layout.names)]
    steps = [{"joints": joints} for joints in memory.steps(entry) or blank]
    text = yaml.safe_dump(steps, sort_keys=False, allow_unicode=True)
    text = _HEADING.format(printable(entry.name)) + text
    with tempfile.NamedTemporaryFile(prefix="steps_", suffix=".yaml", delete=False) as file:
        file.write(text.encode())
    path, is_worth_keeping = Path(file.name), False
    try:
        _run_editor(path)
        if path.read_bytes() == text.encode():
            return tuple(memory.steps(entry))
        is_worth_keeping = True
        edited = _read_steps(read_yaml(path))
        checked_steps(memory, edited)
        is_worth_keeping = False
        return edited
    except MsoinnError as error:
        kept = f", and what you typed is in {path}" if is_worth_keeping else ""
        raise MsoinnError(f"{error}. Nothing changed{kept}") from error
    finally:
        if not is_worth_keeping:
            path.unlink(missing_ok=True)


def _run_editor(path: Path) -> None:
    """Run it through the shell, as git does, so that the variable may hold arguments."""
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or "editor"
    if status := subprocess.call(f"{editor} {shlex.quote(str(path))}", shell=True):
        raise MsoinnError(
            f"the editor, {editor}, ended with status {status}; $EDITOR names another"
        )


def _read_steps(steps: Any) -> Steps:
    if not isinstance(steps, list):
        raise MsoinnError(_SHAPE)
    for step in steps:
        if not (isinstance(step, dict) and list(step) == ["joints"]):
            raise MsoinnError(_SHAPE)
        if not isinstance(step["joints"], dict):
            raise MsoinnError(_SHAPE)
    return tuple({str(n): _number(n, v) for n, v in step["joints"].items()} for step in steps)


def _number(joint: object, value: object) -> float:
    """YAML takes 1e-3 for text."""
    try:
        if type(value) in (int, float, str):
            return float(value)  # type: ignore[arg-type]
    except (ValueError, OverflowError):
        pass
    raise MsoinnError(f"{joint} is {'empty' if value is None else f'{value!r:.40}'}, not a number")
