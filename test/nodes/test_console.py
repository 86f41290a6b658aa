import os
import pty
import select
import subprocess

import pytest
from rig import open_rig, picture

from msoinn_ros.processes import MSOINN, running
from msoinn_ros.waiting import wait_for


class Terminal:
    def __init__(self):
        self.ours, self.theirs = pty.openpty()
        self.unread = ""

    def expect(self, words):
        def has_appeared():
            while select.select([self.ours], [], [], 0)[0]:
                self.unread += os.read(self.ours, 4096).decode()
            return words in self.unread

        wait_for(has_appeared, f"{words!r} on the screen")
        self.unread = self.unread.partition(words)[2]

    def press(self, key, then):
        os.write(self.ours, key.encode())
        self.expect(then)


def test_single_keys_teach_and_move_and_the_bell_rings(ros, tmp_path):
    screen = Terminal()
    with (
        open_rig(tmp_path) as rig,
        running(
            [*MSOINN, "console", "--namespace", rig.namespace],
            stdin=screen.theirs,
            stdout=screen.theirs,
            env=os.environ | {"COLUMNS": "200"},
        ) as console,
    ):
        screen.expect("motion is off | recall: nothing in view")
        screen.press("m", then="motion is on |")
        screen.press("o", then="motion is off: the mode is observe | observe")
        screen.press("t", then="| teach")
        screen.press("m", then="motion on failed: motion is off: the mode is teach")
        rig.camera.show(picture("stop"))
        screen.expect("\alearnt sign 0 with pose shoulder=0.000")
        screen.press("r", then="recall: sign 0 recognised")
        rig.watch(0.5)  # for the commander to hear of the mode
        screen.press("f", then="forgot sign 0")
        screen.press("u", then="took back")
        screen.press("s", then="saved in")
        screen.press("M", then="motion is on")
        screen.press(" ", then="motion is off: it was turned off |")
        rig.camera.show(None)
        screen.expect("camera_features: no messages")
        screen.press("m", then="motion is on |")
        screen.press("q", then="motion is off")
        assert console.wait(30) == 0


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["console"], "needs a terminal"),
        (["run", "--set", "arm_commander.sped=1"], "did you mean 'speed'"),
        (["run", "--only", "arm_commander", "--ros-args", "-p", "sped:=1"], "did you mean 'speed'"),
        (["run", "--only", "commander"], "did you mean 'arm_commander'"),
        (["run", "--only", "arm_commander", "--namespace", "my robot"], "namespace"),
        (["run", "--only", "joint_listener", "--set", "joint_listener.topic=a b"], "topic"),
    ],
)
def test_a_start_that_cannot_work_stops_with_its_cause(words, message):
    done = subprocess.run(
        [*MSOINN, *words], stdin=subprocess.DEVNULL, capture_output=True, timeout=60
    )
    assert done.returncode == 2
    assert message in done.stderr.decode() and b"Traceback" not in done.stderr
