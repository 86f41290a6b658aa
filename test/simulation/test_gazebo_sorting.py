"""Blocks are sorted in real Gazebo, and judged by its own state."""

import csv
import json
import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import numpy as np
import pytest

from msoinn_ros.cli import main
from msoinn_ros.client import Kind
from msoinn_ros.config.configuration import COMMANDER, load_configuration
from msoinn_ros.errors import MsoinnError
from msoinn_ros.processes import MSOINN, QUIET, run_words, running
from msoinn_ros.simulation.arm_geometry import MOUNT, Spot, fingertips, pointing_down_at
from msoinn_ros.simulation.cell import BLOCK_SIDE, PICK_UP, TRAYS
from msoinn_ros.simulation.demonstrations import OPEN, READY, SPOTS, demonstrate, way_to
from msoinn_ros.simulation.frames import matrix_of
from msoinn_ros.simulation.presenter import View
from msoinn_ros.simulation.ros.scripted_user import start_recalling, wait_for_rest
from msoinn_ros.simulation.ros.session import connected, simulating
from msoinn_ros.simulation.tasks import Setup
from msoinn_ros.simulation.verdicts import SHOWING_TIME, gap
from msoinn_ros.stamps import SECOND

pytestmark = pytest.mark.usefixtures("installed_gazebo")
SORT = [*MSOINN, "sim", "--headless", "--task", "blocks"]
SETUP = Setup("blocks")
COUNTS = ("right", "wrong", "silent", "untaught", "ignored", "unasked", "contacts")


def sort(folder, *options):
    with running([*SORT, "--short", "--out", "result.json", *options], cwd=folder) as sim:
        sim.wait(1200)
    result = json.loads((folder / "result.json").read_text())
    assert ([result[name] for name in COUNTS], sim.returncode) == ([3, 0, 0, 0, 1, 0, 0], 0)
    assert result["blocks"] == {f"{side}_{n}": side for side in TRAYS for n in range(2)}
    return result


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sorting")
    return folder, sort(folder, "--record", "bags", "--memory", "live")


@pytest.fixture
def taught(run, tmp_path):
    return shutil.copytree(run[0] / "live", tmp_path / "memory")


@contextmanager
def cell(memory, *settings):
    """Yield the scene, the client and the commander's own process."""
    words = run_words("sim", SETUP.files, [f"associator.memory={memory}", *settings])
    others = [node for node in load_configuration().nodes if node != COMMANDER]
    with (
        mock.patch.dict(os.environ),  # which the simulation changes, to isolate itself
        simulating("sim", SETUP, True, [*words, "--only", *others]) as processes,
        running([*MSOINN, *words, "--only", COMMANDER, *QUIET]) as commander,
        connected("sim", SETUP, processes) as (scene, client),
    ):
        scene.wait(lambda: client.motion, "the commander")
        scene.arm.grip(OPEN)
        yield scene, client, commander


def guide_to(arm, spot):
    arm.guide(demonstrate(arm.position, way_to(spot, arm.position), np.random.default_rng(0)))


def show(scene, client, card):
    start_recalling(scene, client)
    scene.aim(View(0.9, 0, 0, 0, 0, 0))
    scene.show(card, SHOWING_TIME)
    scene.hide()
    event = client.wait_for(Kind.MOVE_STARTED, Kind.UNKNOWN, timeout=30)
    assert event.kind is Kind.MOVE_STARTED


def test_each_card_puts_a_block_in_its_tray_and_nothing_else_moves_the_arm(run):
    moved = {showing["sign"]: showing["moved_blocks"] for showing in run[1]["showings"]}
    left, right = {"left_1": "left"}, {"right_1": "right"}
    assert moved == {"turn_left": left, "turn_right": right, "stop": {}, "keep_left": {}}


def test_blocks_are_sorted_through_a_wrist_camera_too(tmp_path):
    assert sort(tmp_path, "--camera", "wrist")["camera"] == "wrist"


def test_the_bags_teach_and_recall_the_same_routines(run, monkeypatch):
    monkeypatch.chdir(run[0])
    options = ["--memory", "offline", "--config", "gazebo", "--config", "gazebo_gripper"]
    assert main(["teach", "bags/teach", "--routines", *options]) == 0
    assert main(["recall", "bags/recall", "--out", "recalls.csv", *options]) == 0
    rows = list(csv.DictReader(Path("recalls.csv").read_text().splitlines()))
    rows.sort(key=lambda row: float(row["base_yaw"]))
    leftmost = {float(row["stamp"]): float(row["base_yaw"]) for row in rows}
    goals = {"turn_left": "left", "turn_right": "right", "stop": "park"}
    for showing in run[1]["showings"]:
        yaws = [yaw for stamp, yaw in leftmost.items() if 0 < stamp - showing["stamp"] / SECOND < 3]
        wanted = [SPOTS[goals[showing["sign"]]].yaw] if showing["sign"] in goals else []
        assert yaws == pytest.approx(wanted, abs=0.02)


def test_without_the_collision_check_the_arm_hits_the_pillar(taught):
    with cell(taught, "arm_commander.check_collisions=false") as (scene, client, _):
        guide_to(scene.arm, SPOTS["park"])
        assert scene.arm.contacts == []
        show(scene, client, "turn_right")
        wait_for_rest(scene, client)
        assert "pillar" in {contact.thing for contact in scene.arm.contacts}


def test_killing_the_commander_leaves_the_arm_at_rest_within_a_second_with_its_block(taught):
    with cell(taught) as (scene, client, commander):
        arm = scene.arm

        def is_carried():
            tips = matrix_of(MOUNT) @ [*fingertips(arm.position).xyz, 1]
            return gap(scene.blocks["left_0"], tips[:3]) < BLOCK_SIDE

        guide_to(arm, READY)
        scene.feed("left")
        show(scene, client, "turn_left")
        scene.wait(lambda: scene.places["left_0"] != "pick_up", "the block to be lifted")
        scene.wait(lambda: arm.position[0] > PICK_UP.yaw + 0.5, "it to be on its way")
        commander.kill()
        killed_at = arm.now
        assert gap(arm.path_since(killed_at - SECOND // 4)[0], arm.position) > 0.02
        arm.pause(4)
        assert gap(arm.path_since(killed_at + SECOND), arm.position) < 0.002
        assert is_carried() and scene.blocks["left_0"][2] > MOUNT[2] + 0.1
        assert arm.contacts == []


def test_every_kind_of_contact_is_sensed(tmp_path):
    over_tray = TRAYS["right"]._replace(reach=0.37)
    with cell(tmp_path) as (scene, _, _):
        for thing, start, goal in [
            ("right_tray", READY, pointing_down_at(over_tray)),
            ("bench", Spot(-2.2, 0.35, 0.1), pointing_down_at(Spot(-2.2, 0.35, -0.02))),
            ("upper_arm", Spot(-2.2, 0.2, 0.2), [-2.2, 0.5, 2.3, 0, 1.9, 0]),
        ]:
            guide_to(scene.arm, start)
            with pytest.raises(MsoinnError, match=thing):
                scene.arm.pose(goal)


def test_a_user_records_a_routine_at_the_prompt(tmp_path):
    lines = "go redy; go ready; open; block right; record; show stop; hide; go block; close; "
    lines += "go right; open; go ready; recall; block right; show stop"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    environment = os.environ | {"ROS_HOME": str(tmp_path)}
    with running([*SORT, "--manual"], env=environment, **pipes) as sim:
        output, _ = sim.communicate(lines.replace("; ", "\n"), 900)
    assert sim.returncode == 0
    assert "there is no place" in output
    assert "2 in the right tray" in output
    assert [folder.name for folder in (tmp_path / "msoinn").iterdir()] == ["sim_blocks"]
