"""`msoinn teach --routines`, and the steps that come back."""

import json

import numpy as np
import pytest
from bag_writing import (
    CAMERA,
    JOINT_STATES,
    START,
    compressed_image,
    joint_state,
    photo,
    showings,
    write_bag,
)
from commands import msoinn, recalled
from demonstrations import ARM, OPEN, RATE, SHUT, distances, gripper_changes, pick_and_place

from msoinn_ros.stamps import SECOND

SIGNS, GRIPPER = ("stop", "turn_left"), "--set=joint_listener.grippers=finger"


def demonstration(sign, seed, start, first_frame=0.3):
    """The sign is up for a second and a half. The gripper has a publisher of its own."""
    times, readings, _ = pick_and_place(seed)
    entries = []
    for time, reading in zip(times, readings):
        stamp = start + round(time * SECOND)
        entries.append((stamp, JOINT_STATES, joint_state(stamp, reading[:6], ARM)))
        entries.append((stamp + 1, JOINT_STATES, joint_state(stamp, reading[6:], ["finger"])))
        jpeg = photo(sign if first_frame <= time < 1.8 else None)
        entries.append((stamp, CAMERA, compressed_image(stamp, jpeg)))
    return entries


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Its first sign is up from the first frame, and the same way is demonstrated for both."""
    folder = tmp_path_factory.mktemp("routines")
    entries = demonstration(SIGNS[0], 0, START, 0) + demonstration(SIGNS[1], 0, START + 20 * SECOND)
    bag = write_bag(folder / "bag", entries)
    assert (
        msoinn("teach", bag, "--routines", GRIPPER, "--memory", folder / "memory").count("recorded")
        == 2
    )
    return folder


@pytest.mark.parametrize("sign", SIGNS)
def test_a_sign_recalls_a_row_for_each_step_of_its_demonstration(folder, sign):
    frames = [entry for entry in showings({sign: (0, 0, 0)}, view=1) if entry[1] == CAMERA]
    rows = recalled(write_bag(folder / sign, frames), folder / "memory")
    steps = np.array([[float(row[name]) for name in (*ARM, "finger")] for row in rows])
    _, readings, places = pick_and_place(0)
    assert len(steps) <= 36 and len({row["stamp"] for row in rows}) == 1
    assert distances(readings[RATE // 2 :, :6], steps[:, :6]).max() <= 0.035
    poses, widths = gripper_changes(steps)
    assert poses == pytest.approx(places, abs=0.015) and widths == pytest.approx(
        [SHUT, OPEN], abs=0.02
    )


def test_a_routine_shows_in_the_listing_and_the_report_and_takes_a_dwell(folder, monkeypatch):
    memory = ("--memory", folder / "memory")
    monkeypatch.setenv("VISUAL", "sed -i -e 's/: false/: true/' -e '$ a\\  dwell: 2.5'")
    msoinn("memory", "edit", 1, *memory)
    first, second = json.loads(msoinn("memory", "list", "--json", *memory))
    assert (first["interrupts"], second["interrupts"], second["steps"][-1]["dwell"]) == (
        False,
        True,
        2.5,
    )
    assert f"{len(first['steps'])} steps from pose" in msoinn("memory", "list", *memory)
    assert "for 2.5 s" in msoinn("memory", "show", 1, *memory)
    msoinn("report", *memory, "--out", folder / "report.html")
    assert (folder / "report.html").read_text().count('class="grips"') == 4


def test_an_unknown_gripper_is_named_and_nothing_is_written(folder):
    options = ("--routines", "--set=joint_listener.grippers=fingre", "--memory", folder / "new")
    printed = msoinn("teach", folder / "bag", *options, status=2)
    assert "no finite position for fingre; the joints heard are: finger" in printed
    assert not (folder / "new").exists()


def test_a_bag_without_a_sign_says_what_a_routine_needs(tmp_path):
    bag = write_bag(tmp_path / "bag", showings([(None, (0, 0, 0))]))
    printed = msoinn("teach", bag, "--routines", "--memory", tmp_path / "memory", status=2)
    assert "a sign must arrive" in printed
