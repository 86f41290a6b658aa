"""A prompt at which the user is the teacher."""

from cmd import Cmd

import numpy as np

from msoinn_ros.client import Client, Kind, Mode
from msoinn_ros.config.configuration import ASSOCIATOR, COMMANDER
from msoinn_ros.errors import MsoinnError
from msoinn_ros.simulation.presenter import View
from msoinn_ros.simulation.ros.scene_control import SceneControl
from msoinn_ros.simulation.ros.scripted_user import start_recalling
from msoinn_ros.simulation.script import SHOWING_TIME
from msoinn_ros.stamps import nanoseconds
from msoinn_ros.vision.signs import SIGNS
from msoinn_ros.wording import event_words, printable


class Prompt(Cmd):
    prompt = "sim> "
    intro = (
        "Try these in turn: pose 0 0.8 0.7 0 0 0; show stop; teach; recall; hide; "
        "pose 0 0 0 0 0 0; show stop.\n`help` lists the commands."
    )

    def __init__(self, scene: SceneControl, client: Client, seed: int) -> None:
        super().__init__()
        self._scene, self._client = scene, client
        self._rng = np.random.default_rng(seed)
        self._motion_wanted = False

    def do_teach(self, _: str) -> None:
        """Go into teach mode. Pose the arm and show the first sign before you do."""
        print(self._client.set_mode(Mode.TEACH))
        self._motion_wanted = False
        self._scene.wait_until(self._scene.now + nanoseconds(SHOWING_TIME))

    def do_observe(self, _: str) -> None:
        """Go into observe mode, in which what occurs together three times is linked."""
        print(self._client.set_mode(Mode.OBSERVE))
        self._motion_wanted = False

    def do_record(self, _: str) -> None:
        """Go into record mode: show a sign, and then give the poses of its routine."""
        print(self._client.set_mode(Mode.RECORD))
        self._motion_wanted = False

    def do_recall(self, _: str) -> None:
        """Go into recall mode, and turn motion on."""
        print(start_recalling(self._scene, self._client))
        self._motion_wanted = True

    def do_pose(self, values: str) -> None:
        """pose Q1 Q2 Q3 Q4 Q5 Q6: move the arm's joints, in radians."""
        try:
            pose = [float(word) for word in values.strip("[]").replace(",", " ").split()]
        except ValueError as error:
            raise MsoinnError(f"a pose is six numbers: {error}") from error
        self._client.stop()  # or a recall would fight this move
        try:
            self._scene.pose(pose)
        finally:
            if self._motion_wanted:
                self._client.enable_motion()

    def do_show(self, sign: str) -> None:
        """show SIGN: raise a sign at a new viewpoint, and leave it there. Tab lists the signs."""
        self._scene.hide()
        self._scene.show(sign, View.random(self._rng), SHOWING_TIME)
        self._scene.wait(self._scene.is_still, "the arm to rest")
        pose = " ".join(f"{round(value, 2) + 0.0:g}" for value in self._scene.position)
        says = self._client.says
        print(f"{says(ASSOCIATOR)}; {says(COMMANDER)}; the arm is at {pose}")

    def complete_show(self, start: str, *_: object) -> list[str]:
        return [sign for sign in SIGNS if sign.startswith(start)]

    def do_hide(self, _: str) -> None:
        """Lower the sign."""
        self._scene.hide()

    def do_forget(self, _: str) -> None:
        """Forget the sign in view."""
        self._client.forget()

    def do_undo(self, _: str) -> None:
        """Take back the last change."""
        self._client.undo()

    def do_quit(self, _: str) -> bool:
        """End; so does Ctrl-D."""
        return True

    def emptyline(self) -> bool:
        return False

    def onecmd(self, line: str) -> bool:
        try:
            return line == "EOF" or super().onecmd(line)
        except MsoinnError as refusal:
            print(refusal)
            return False

    def postcmd(self, stop: bool, line: str) -> bool:
        for event in self._client.take_events():
            if event.kind in (Kind.LEARNT, Kind.CHANGED, Kind.CONTESTED):
                print(printable(event_words(event)))
        return stop
