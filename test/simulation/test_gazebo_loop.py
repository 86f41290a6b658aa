"""Signs recall poses in real Gazebo, and all that the simulation starts ends with it."""

import csv
import json
import os
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from msoinn_ros.cli import main
from msoinn_ros.processes import MSOINN, running
from msoinn_ros.simulation.arm_geometry import ARM
from msoinn_ros.simulation.pose_script import POSES
from msoinn_ros.simulation.verdicts import TOLERANCE, gap

pytestmark = pytest.mark.usefixtures("installed_gazebo")
SIM = [*MSOINN, "sim", "--headless"]
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    options = ["--short", "--out", "result.json", "--record", "bags", "--memory", "live"]
    with running([*SIM, *options], cwd=folder) as sim:
        sim.wait(900)
    return folder, json.loads((folder / "result.json").read_text()), sim.returncode


def processes_marked(mark):
    """Return the ids of the processes that have `mark` in their environment."""
    found = []
    for file in Path("/proc").glob("[0-9]*/environ"):
        with suppress(OSError):
            found += [file.parent.name] * (mark.encode() in file.read_bytes())
    return found


def test_taught_signs_move_the_arm_to_their_poses_and_others_move_nothing(run):
    _, result, status = run
    counts = [result[name] for name in ("right", "wrong", "silent", "untaught", "ignored")]
    assert (counts, status) == ([4, 0, 0, 0, 2], 0)
    assert result["contacts"] == result["unasked"] == 0
    for showing in result["showings"]:
        if showing["sign"] in POSES:
            assert showing["start_error"] > 0.3
            assert showing["end_error"] <= TOLERANCE


@pytest.mark.parametrize("memory", ["live", "offline"])
def test_the_recorded_bags_give_the_same_recalls(run, memory, monkeypatch):
    folder, result, _ = run
    monkeypatch.chdir(folder)
    if memory == "offline":
        assert main(["teach", "bags/teach", "--memory", memory]) == 0
    assert main(["recall", "bags/recall", "--memory", memory, "--out", "recalls.csv"]) == 0
    rows = list(csv.DictReader(Path("recalls.csv").read_text().splitlines()))
    live = [(s, stamp) for s in result["showings"] for stamp in s["recall_stamps"]]
    assert len(rows) == len(live) > 0
    for row, (showing, live_stamp) in zip(rows, live, strict=True):
        assert gap([float(row[joint]) for joint in ARM], POSES[showing["sign"]]) < 0.001
        assert showing["stamp"] / 1e9 < float(row["stamp"]) < live_stamp / 1e9 + 0.5


def test_a_user_teaches_at_the_prompt(tmp_path):
    lines = ["pose 0 9 0 0 0 0", "show stpo", "pose 0.5, 0.4, 0, 0, 0, 0", "show parking", "teach"]
    lines += ["close", "recall", "hide", "pose -1 0 0 0 0 0", "show parking"]
    with running([*SIM, "--manual", "--memory", tmp_path], **PIPES) as sim:
        output, _ = sim.communicate("\n".join(lines), 600)
    assert sim.returncode == 0
    assert "only with --task blocks" in output
    assert "outside the limits: shoulder" in output
    assert "there is no sign" in output
    assert "the arm is at 0.5 0.4 0 0 0 0" in output.splitlines()[-2]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_everything_and_leaves_a_whole_bag(number, tmp_path):
    environment = os.environ | {"MSOINN_TEST_MARK": str(tmp_path)}
    command = [*SIM, "--record", tmp_path / "bags"]
    with running(command, env=environment, **PIPES) as sim:
        assert any("learnt" in line for line in sim.stdout)
        assert len(processes_marked(f"MARK={tmp_path}")) >= 4
        sim.send_signal(number)
        assert sim.wait(120) == 130
        assert processes_marked(f"MARK={tmp_path}") == []
    assert (tmp_path / "bags" / "teach" / "metadata.yaml").exists()
