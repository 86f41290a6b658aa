"""A prompt at which the user is the teacher."""

from cmd import Cmd
from collections.abc import Collection, Iterator
from contextlib import contextmanager

import numpy as np

from msoinn_ros.client import Client, Kind, Mode
from msoinn_ros.config.configuration import ASSOCIATOR, COMMANDER
from msoinn_ros.errors import MsoinnError
from msoinn_ros.parameters import unknown
from msoinn_ros.simulation.cell import TRAYS
from msoinn_ros.simulation.demonstrations import CLOSED, OPEN, SPOTS, demonstrate, way_to
from msoinn_ros.simulation.household import LIGHTS
from msoinn_ros.simulation.presenter import View
from msoinn_ros.simulation.ros.scene_control import SceneControl
from msoinn_ros.simulation.ros.scripted_user import start_recalling, wait_for_rest
from msoinn_ros.simulation.sorting_script import card_view
from msoinn_ros.simulation.verdicts import SHOWING_TIME
from msoinn_ros.vision.signs import SIGNS
from msoinn_ros.wording import event_words, printable

_TO_POSE = "pose 0 0.8 0.7 0 0 0; show stop; teach; recall; hide; pose 0 0 0 0 0 0; show stop"
_TO_SORT = (
    "go ready; open; block left; record; show stop; hide; go block; close; go left; open; "
    "go ready; recall; block left; show stop"
)
_CHOICES = {"show": SIGNS, "go": SPOTS, "block": TRAYS, "light": LIGHTS}


class Prompt(Cmd):
    prompt = "sim> "

    def __init__(self, scene: SceneControl, client: Client, seed: int) -> None:
        super().__init__()
        self._scene, self._arm, self._client = scene, scene.arm, client
        example = _TO_SORT if scene.setup.is_sorting else _TO_POSE
        self.intro = f"Try these in turn: {example}.\n`help` lists the commands."
        self._rng = np.random.default_rng(seed)
        self._motion_wanted = False

    def do_teach(self, _: str) -> None:
        """Go into teach mode. Pose the arm and show the first sign before you do."""
        print(self._client.set_mode(Mode.TEACH))
        self._motion_wanted = False
        self._arm.pause(SHOWING_TIME)

    def do_observe(self, _: str) -> None:
        """Go into observe mode, in which what occurs together three times is linked."""
        print(self._client.set_mode(Mode.OBSERVE))
        self._motion_wanted = False

    def do_record(self, _: str) -> None:
        """Go into record mode: show a sign, and then guide the arm and its gripper."""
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
        with self._by_hand():
            self._arm.pose(pose)

    def do_go(self, name: str) -> None:
        """go PLACE: guide the fingers, round the pillar, to ready, block, left, right or park."""
        spot = SPOTS[_choice("place", name, SPOTS)]
        with self._by_hand():
            start = self._arm.position
            self._arm.guide(demonstrate(start, way_to(spot, start), self._rng))

    def do_open(self, _: str) -> None:
        """Open the gripper."""
        self._grip(OPEN)

    def do_close(self, _: str) -> None:
        """Close the gripper."""
        self._grip(CLOSED)

    def do_block(self, side: str) -> None:
        """block left, or block right: put a block of that tray's colour at the pick-up place."""
        self._scene.feed(_choice("tray", side or "left", TRAYS))

    def do_light(self, name: str) -> None:
        """light noon, light shade or light evening: change the light."""
        self._scene.light(_choice("light", name, LIGHTS))

    def do_walk(self, _: str) -> None:
        """Have someone walk past."""
        self._scene.walk_past()

    def do_show(self, sign: str) -> None:
        """show SIGN: raise a sign at a new viewpoint, and leave it there. Tab lists the signs."""
        _choice("sign", sign, SIGNS)
        self._scene.hide()
        self._scene.aim((card_view if self._scene.setup.is_sorting else View.random)(self._rng))
        self._scene.show(sign, SHOWING_TIME)
        wait_for_rest(self._scene, self._client)
        pose = " ".join(f"{round(value, 2) + 0.0:g}" for value in self._arm.position)
        says = self._client.says
        state = f"{says(ASSOCIATOR)}; {says(COMMANDER)}; the arm is at {pose}"
        places = [*self._scene.places.values()]
        print(state + "".join(f"; {places.count(s)} in the {s} tray" for s in TRAYS if s in places))

    def completedefault(self, start: str, line: str, *_: object) -> list[str]:  # type: ignore[override]
        return [word for word in _CHOICES.get(line.split()[0], ()) if word.startswith(start)]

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

    def _grip(self, position: float) -> None:
        if not self._scene.setup.is_sorting:
            raise MsoinnError("the gripper is used only with --task blocks")
        with self._by_hand():
            self._arm.grip(position)

    @contextmanager
    def _by_hand(self) -> Iterator[None]:
        self._client.stop()  # or a recall would fight this move
        try:
            yield
        finally:
            if self._motion_wanted:
                self._client.enable_motion()


def _choice(what: str, word: str, choices: Collection[str]) -> str:
    if word not in choices:
        raise MsoinnError(f"there is no {what} {unknown(word, choices)}")
    return word
