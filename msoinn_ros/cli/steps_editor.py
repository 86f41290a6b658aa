"""Let a person edit an entry's steps as YAML, and check what they have typed."""

import os
import shlex
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path

import yaml

from msoinn_ros.config.yaml_files import read_yaml
from msoinn_ros.errors import MsoinnError
from msoinn_ros.layout import POSE
from msoinn_ros.memory.contents import Entry
from msoinn_ros.memory.edits import Edit, Verb, checked_steps
from msoinn_ros.memory.memory import Memory
from msoinn_ros.memory.typed_steps import read_steps
from msoinn_ros.report.listing import step_fields
from msoinn_ros.wording import printable

_HEADING = """\
# The steps of {}. Values are in radians, or in metres for a joint that slides.
# A step may also have `dwell: SECONDS`. With `interrupts`, showing this ends another routine.
"""


def ask_for_edit(memory: Memory, entry: Entry) -> Edit | None:
    """Return None if the editor changed nothing. After an error, the file is kept and named."""
    if POSE not in memory.networks:
        checked_steps(memory, [])
    before = tuple(replace(step, is_demonstrated=False) for step in memory.steps(entry))
    blank = [{"joints": dict.fromkeys(memory.networks[POSE].layout.names)}]
    fields = {"interrupts": entry.interrupts, "steps": [*map(step_fields, before)] or blank}
    style = None if len(before) > 1 else False  # a line for each step of a routine
    text = yaml.safe_dump(
        fields, sort_keys=False, allow_unicode=True, default_flow_style=style, width=999
    )
    text = _HEADING.format(printable(entry.name)) + text
    with tempfile.NamedTemporaryFile(prefix="steps_", suffix=".yaml", delete=False) as file:
        file.write(text.encode())
    path, is_worth_keeping = Path(file.name), False
    try:
        _run_editor(path)
        if path.read_bytes() == text.encode():
            return None
        is_worth_keeping = True
        steps, interrupts = read_steps(read_yaml(path))
        checked_steps(memory, steps)
        is_worth_keeping = False
        is_same = (steps, interrupts) == (before, entry.interrupts)
        return None if is_same else Edit(Verb.EDIT, str(entry.id), "", steps, interrupts)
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
