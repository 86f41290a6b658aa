"""`msoinn teach` and `msoinn recall`, as a user runs them."""

import math
import re
from contextlib import closing
from dataclasses import replace

import pytest
from bag_writing import (
    CAMERA,
    JOINT_STATES,
    JOINTS,
    LESSONS,
    START,
    compressed_image,
    header,
    joint_state,
    message,
    showings,
    write_bag,
)
from commands import msoinn, recalled

from msoinn_ros.memory.memory import Memory
from msoinn_ros.memory.store import MAIN, MemoryStore, load_memory
from msoinn_ros.stamps import SECOND
from msoinn_ros.vision import network

POSES = list(LESSONS.values())


@pytest.fixture(scope="module")
def bag(tmp_path_factory):
    return write_bag(tmp_path_factory.mktemp("bags") / "lessons", showings())


@pytest.fixture(scope="module")
def taught(bag):
    msoinn("teach", bag, "--memory", bag.parent / "memory")
    return bag.parent / "memory"


def poses(rows):
    return [tuple(float(row[joint]) for joint in JOINTS) for row in rows]


def renamed(entries, old, new):
    return [(stamp, new, content) for stamp, topic, content in entries if topic == old]


def saved(memory):
    return (memory / MAIN).read_bytes()


def test_new_views_recall_their_poses_and_an_untaught_sign_nothing(tmp_path, taught):
    shown = showings(dict.fromkeys(["stop", "danger", "turn_left"], (0, 0, 0)), view=1)
    rows = recalled(write_bag(tmp_path / "frames", renamed(shown, CAMERA, CAMERA)), taught)
    assert poses(rows) == POSES
    assert [row["stamp"] for row in rows] == ["1700000000.700000000", "1700000004.700000000"]


@pytest.mark.parametrize("storage", ["sqlite3", "mcap", "ros1"])
def test_the_same_recording_gives_the_same_memory(tmp_path, taught, storage):
    bag = write_bag(tmp_path / "again.bag", showings(), storage)
    printed = msoinn("teach", bag, "--memory", tmp_path / "memory")
    assert printed.startswith("learnt sign 0 with pose elbow=-0.600 shoulder=0.100 wrist=0.900\n")
    assert saved(tmp_path / "memory") == saved(taught)


def test_several_bags_load_the_networks_once(tmp_path, bag, monkeypatch):
    parts = [write_bag(tmp_path / sign, showings({sign: pose})) for sign, pose in LESSONS.items()]
    loaded, load = [], network.Network.shipped
    monkeypatch.setattr(network.Network, "shipped", lambda name: loaded.append(name) or load(name))
    msoinn("teach", *parts, "--memory", tmp_path / "memory")
    assert loaded.count("descriptor") == 1
    assert poses(recalled(bag, tmp_path / "memory")) == POSES


def test_a_time_range_limits_what_is_used(bag, taught):
    assert poses(recalled(bag, taught, "--start", 2)) == POSES[1:]
    assert poses(recalled(bag, taught, "--end", 2)) == POSES[:1]


def test_the_only_input_topic_of_each_type_is_taken(tmp_path, taught):
    shown = showings()
    entries = renamed(shown, CAMERA, "/eye/compressed") + renamed(shown, JOINT_STATES, "/ur/joints")
    entries += renamed(shown[:9], JOINT_STATES, "/ur/msoinn/recalled_joints")
    entries += renamed(shown[:9], CAMERA, "/eye/depth/compressedDepth")
    msoinn("teach", write_bag(tmp_path / "bag", entries), "--memory", tmp_path / "memory")
    assert saved(tmp_path / "memory") == saved(taught)


def test_several_candidate_topics_are_listed_until_one_is_chosen(tmp_path, taught):
    shown = showings()
    entries = renamed(shown, CAMERA, "/left") + renamed(shown[:9], CAMERA, "/right")
    bag = write_bag(tmp_path / "bag", entries + renamed(shown, JOINT_STATES, JOINT_STATES))
    command = ("teach", bag, "--memory", tmp_path / "memory")
    printed = msoinn(*command, status=2)
    assert "several topics" in printed and "/left (" in printed and "/right (" in printed
    assert "on /lift, which is" in msoinn(*command, "--image-topic", "/lift", status=2)
    msoinn(*command, "--image-topic", "left")
    assert saved(tmp_path / "memory") == saved(taught)


def test_a_failed_teach_leaves_no_new_folder(tmp_path, bag):
    blind = write_bag(tmp_path / "blind", renamed(showings(), JOINT_STATES, JOINT_STATES))
    printed = msoinn("teach", bag, blind, "--memory", tmp_path / "new" / "memory", status=2)
    assert "no Image or CompressedImage topic" in printed and "/joint_states (" in printed
    assert not (tmp_path / "new").exists()


def test_teaching_is_all_or_nothing(tmp_path, bag):
    memory = tmp_path / "memory"
    msoinn("teach", bag, "--memory", memory, "--end", 2)
    before = saved(memory)
    other_arm = write_bag(tmp_path / "other", showings(names=("a", "b", "c")))
    printed = msoinn("teach", bag, other_arm, "--memory", memory, status=2)
    assert "taught with the joints elbow, shoulder, wrist, but the input has a, b, c" in printed
    assert saved(memory) == before


def test_observing_a_bag_links_what_occurs_together_and_keeps_what_it_saw(tmp_path, bag):
    memory, pairs = tmp_path / "memory", [*LESSONS.items()] * 3
    watched = write_bag(
        tmp_path / "bag", showings([("stop", POSES[1]), *pairs, ("danger", POSES[0])])
    )
    printed = msoinn("teach", watched, "--observe", "--memory", memory)
    assert printed.count("observed sign") == 2 and "saw 1 new thing" in printed
    assert poses(recalled(bag, memory)) == POSES


def test_bad_frames_give_one_warning_and_only_bad_frames_an_error(tmp_path):
    stamps = [START + 5 * SECOND + n * SECOND // 10 for n in range(300)]
    bad = [(stamp, CAMERA, compressed_image(stamp, b"x" * n)) for n, stamp in enumerate(stamps)]
    command = ("teach", write_bag(tmp_path / "bag", showings() + bad), "--memory", tmp_path / "m")
    printed = msoinn(*command)
    assert printed.count("warning") == 1 and "skipped 300 of 340 messages" in printed
    printed = msoinn(*command, "--start", 4, status=2)
    assert f"no usable message on {CAMERA}" in printed and "cannot decode" in printed


@pytest.mark.parametrize("offset", [-3600, -2, 2])
def test_an_offset_camera_clock_is_named(tmp_path, offset):
    entries = [
        (at, topic, replace(m, header=header(at + offset * SECOND)) if topic == CAMERA else m)
        for at, topic, m in showings(gap=2.0)
    ]
    bag = write_bag(tmp_path / "bag", entries)
    printed = msoinn("teach", bag, "--memory", tmp_path / "memory", status=2)
    behind, gap = re.search(r"stamps of (\w+) are (\S+) s .* clocks are offset", printed).groups()
    assert behind == ("camera" if offset < 0 else "arm")
    assert float(gap) == pytest.approx(abs(offset), abs=0.11)  # to within a frame


@pytest.mark.parametrize(("seconds", "retaught"), [(1.6, False), (3.4, True)])
def test_a_showing_too_short_to_reteach_is_reported(tmp_path, seconds, retaught):
    again = showings({"stop": (1, 1, 1)}, seconds=seconds, start=START + 4 * SECOND)
    bag = write_bag(tmp_path / "bag", showings() + again)
    printed = msoinn("teach", bag, "--memory", tmp_path / "memory")
    assert ("re-taught sign 0" in printed) == retaught
    assert printed.count("a showing taught nothing") == (not retaught)


def test_a_description_anywhere_in_the_bag_is_used(tmp_path):
    urdf = "<robot><joint name='wrist' type='continuous'/><joint name='elbow' type='prismatic'/>"
    description = (START, "/ur/robot_description", message("std_msgs/String", f"{urdf}</robot>"))
    bag = write_bag(tmp_path / "bag", [description, *showings()])
    msoinn("teach", bag, "--memory", tmp_path / "memory", "--start", 2)
    layout = load_memory(tmp_path / "memory").networks["arm"].layout
    assert (layout.continuous, layout.prismatic) == (("wrist",), ("elbow",))


def test_joints_without_finite_positions_are_an_error(tmp_path):
    entries = [
        (at, topic, content if topic == CAMERA else joint_state(at, [math.nan] * 3))
        for at, topic, content in showings()
    ]
    bag = write_bag(tmp_path / "bag", entries)
    assert "no finite position" in msoinn("teach", bag, "--memory", tmp_path / "m", status=2)


def test_a_bad_output_path_fails_before_the_bag_is_read(tmp_path, taught):
    command, before = ("recall", tmp_path / "no_bag", "--memory", taught, "--out"), saved(taught)
    assert "cannot write" in msoinn(*command, tmp_path / "absent" / "out.csv", status=2)
    assert "not a .csv file" in msoinn(*command, taught / MAIN, status=2)
    assert saved(taught) == before


def test_an_empty_memory_recalls_nothing_and_says_why(tmp_path, bag):
    with closing(MemoryStore(tmp_path)) as store:
        store.save(Memory(), {})
    printed = msoinn("recall", bag, "--memory", tmp_path, "--out", tmp_path / "out.csv")
    assert "nothing has been taught" in printed
    assert (tmp_path / "out.csv").read_text() == "stamp\n"


def test_a_joint_name_stays_text_in_a_spreadsheet(tmp_path):
    bag = write_bag(tmp_path / "bag", showings({"stop": (-1, 2)}, names=("=1+1", 'a,"b"')))
    msoinn("teach", bag, "--memory", tmp_path / "memory")
    (row,) = recalled(bag, tmp_path / "memory")
    assert (row["'=1+1"], row['a,"b"']) == ("-1.0", "2.0")
