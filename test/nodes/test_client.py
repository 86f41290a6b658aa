"""Beside running nodes: the client, events, observe mode and `msoinn memory`."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from commands import msoinn
from rig import APART, NODES, SETTINGS, open_rig, picture

from msoinn_ros.client import Client, MsoinnError
from msoinn_ros.processes import running
from msoinn_ros.waiting import wait_for

STOP, LEFT = [0.1, 0, 0], [0.2, 0, 0]
PAGE = (Path(__file__).parents[2] / "docs" / "events.md").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def rig(ros, tmp_path_factory):
    with open_rig(tmp_path_factory.mktemp("memory"), APART) as rig:
        rig.teach("stop", STOP)
        rig.teach("turn_left", LEFT)
        memory(rig, "rename", 0, "left bin")
        rig.clear_view()
        yield rig


def memory(rig, *words, status=0):
    return msoinn("memory", *words, "--memory", rig.memory, status=status)


def test_a_showing_is_told_from_its_arrival_to_the_arms(rig):
    client = rig.client
    client.enable_motion()
    client.take_events()
    rig.camera.show(picture("stop"))
    events = [client.wait_for(timeout=30) for _ in range(4)]
    rig.camera.show(picture(None))
    events.append(client.wait_for(timeout=30))
    assert {event.kind for event in events[:3]} == {"shown", "recognised", "move_started"}
    assert [event.kind for event in events[3:]] == ["arrived", "gone"]
    assert {(event.id, event.name) for event in events} == {(0, "left bin")}
    assert events[3].pose == dict(zip(rig.arm.names, STOP))
    client.stop()
    assert client.wait_for("stopped", timeout=30).reason == "asked"
    rig.recall("turn_left")
    assert client.wait_for("refused", name="Sign 1", timeout=30).reason == "motion_off"
    assert (client.mode, client.motion) == ("recall", "off")


def test_the_program_in_the_manual_waits_for_a_named_sign(rig):
    program = re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1]
    assert len(program.splitlines()) <= 10
    program = program.replace("Client()", f"Client({rig.namespace!r})")
    rig.clear_view()
    with running([sys.executable, "-uc", program], stdout=subprocess.PIPE, text=True) as process:
        assert "Show" in process.stdout.readline()
        rig.recall("turn_left")
        rig.watch(0.5)
        assert process.poll() is None
        rig.recall("stop")
        assert "0.1" in process.communicate(timeout=30)[0] and process.returncode == 0


def test_the_memory_command_works_beside_the_nodes_which_follow_at_once(rig, tmp_path):
    rig.clear_view()
    rig.camera.show(picture("danger"))
    rig.client.wait_for("unknown", timeout=30)
    rig.clear_view()
    wait_for(lambda: '"seen"' in memory(rig, "list", "--json"), "a seen entry")
    (seen,) = [e["id"] for e in json.loads(memory(rig, "list", "--json")) if e["state"] == "seen"]

    assert "no entry has the id 99" in memory(rig, "adopt", seen, 99, status=2)
    memory(rig, "adopt", seen, "left bin")
    event = rig.client.wait_for("changed", reason="adopted", timeout=30)
    assert (event.id, event.other_id) == (0, seen)
    assert list(rig.recall("danger").position) == STOP
    memory(rig, "export", tmp_path / "all.zip")
    memory(rig, "delete", 0)
    rig.wait_until_said("associator", "unknown sign")
    memory(rig, "import", tmp_path / "all.zip")
    rig.wait_until_said("associator", "left bin recognised")
    for _ in range(3):
        rig.client.undo()
    rig.wait_until_said("associator", "unknown sign")
    assert sorted(file.name for file in rig.memory.iterdir()) == ["lock", "memory.db"]


def test_nodes_that_start_in_observe_mode_link_recall_and_forbid_motion(ros, tmp_path):
    with open_rig(tmp_path, settings=(*SETTINGS, "associator.mode=observe")) as rig:
        assert rig.client.mode == "observe"
        with pytest.raises(MsoinnError, match="the mode is observe"):
            rig.client.enable_motion()
        for sign, pose in [("stop", [1, 0, 0]), ("turn_left", [-1, 0, 0])] * 2 + [
            ("stop", [1, 0, 0])
        ]:
            rig.arm.place(pose)
            rig.watch(0.7)
            rig.camera.show(picture(sign))
            rig.watch(1)
            rig.camera.show(picture(None))
            rig.client.wait_for("gone", timeout=30)
        learnt = rig.client.wait_for("learnt", timeout=30)
        assert (learnt.reason, learnt.pose["shoulder"]) == ("observed", 1)
        assert rig.recall("stop").position[0] == 1
        assert rig.client.set_mode("recall") == "recall mode"


def test_healthy_nodes_are_not_ready_until_the_associator_hears_the_arm(ros, tmp_path):
    with open_rig(tmp_path, groups=()) as rig:
        rig.start(*(node for node in NODES if node != "arm_learner"))
        astray = ["--ros-args", "-r", "msoinn/arm/matches:=elsewhere"]
        with running([*rig.command("arm_learner"), *astray]):
            rig.wait_until_said("arm_learner", "matching")
            rig.wait_until_said("associator", "nothing in view")
            rig.watch(1.5)  # so that all have reported again
            assert not rig.client.is_ready()
        rig.start("arm_learner")
        rig.wait_until_ready()


def test_misuse_and_silence_raise_plain_errors(ros):
    with pytest.raises(MsoinnError, match="namespace"):
        Client("my robot")
    with Client("nobody_here", timeout=0.2) as client:
        with pytest.raises(MsoinnError, match=r"waited 0\.2 s for .*undo"):
            client.undo()
        with pytest.raises(MsoinnError, match="choose from recall, teach, observe"):
            client.set_mode("learn")
        with pytest.raises(MsoinnError, match="no kind 'recognized'"):
            client.wait_for("recognized")
        with pytest.raises(TimeoutError):
            client.wait_for_sign(timeout=0.1)
        assert (client.mode, client.motion, client.reports) == (None, None, {})


def test_what_another_camera_on_the_topic_sees_has_not_arrived(rig):
    def from_another(frame):
        frame.header.frame_id = "another"
        return frame

    rig.clear_view()
    rig.client.take_events()
    rig.camera.show(None)
    rig.between_callbacks(setattr, rig.camera, "garble", from_another)
    rig.camera.show(picture("turn_left"))
    rig.watch(1)
    assert rig.judgements[-1].reason == "already_there"
    assert "arrived" not in [event.reason for event in rig.client.take_events()]


def test_the_client_tells_the_commanders_parameters_and_the_memorys_place(rig, monkeypatch):
    settings = rig.client.commander_settings()
    assert (settings.joints, settings.stale_after) == (tuple(rig.arm.names), 1.5)
    assert rig.client.memory_folder() == rig.memory
    monkeypatch.setattr("socket.gethostname", lambda: "a tablet")
    with pytest.raises(MsoinnError, match="the memory is on the host"):
        rig.client.open_memory()
