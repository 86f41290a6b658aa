import shutil
import subprocess
from pathlib import Path

import pytest

from msoinn_ros.cli import main
from msoinn_ros.errors import USER_ERROR


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--manual", "--out", "x.json"], "--out does not go with --manual"),
        (["--attach", "--memory", "m"], "--memory does not go with --attach"),
        (["--record", "."], "record into a new folder"),
        (["--out", "."], "is a folder"),
        (["--camera", "wrist"], "needs the task blocks"),
        (["--seed", "-1"], "0 or more"),
        (["--set", "arm_commander.sped=1"], "speed"),
    ],
)
def test_bad_options_are_refused_before_anything_starts(words, cause, capsys):
    assert main(["sim", *words]) == USER_ERROR
    output = capsys.readouterr()
    assert cause in output.err
    assert not output.out


def test_without_gazebo_or_micromamba_the_script_says_what_to_install(tmp_path):
    (tmp_path / "scripts").mkdir()
    script = shutil.copy(Path(__file__).parents[2] / "scripts" / "sim", tmp_path / "scripts")
    for tool in ("bash", "cat", "dirname"):
        (tmp_path / tool).symlink_to(shutil.which(tool))
    result = subprocess.run([script], env={"PATH": str(tmp_path)}, capture_output=True, text=True)
    assert result.returncode == USER_ERROR
    assert "micromamba" in result.stderr
    assert "Harmonic" in result.stderr
