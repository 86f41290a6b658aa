"""The scripted user: it teaches signs, shows them again, and watches what the arm does."""

from collections.abc import Sequence
from pathlib import Path

from msoinn_ros.client import Client, Kind, Mode, Motion
from msoinn_ros.config.configuration import ASSOCIATOR, COMMANDER
from msoinn_ros.simulation.presenter import View
from msoinn_ros.simulation.ros.recorders import recording
from msoinn_ros.simulation.ros.scene_control import SceneControl
from msoinn_ros.simulation.script import HOME, POSES, SHOWING_TIME, Outcome, gap, judge
from msoinn_ros.wording import announcement

_AWAY = 0.3  # rad; the arm starts each showing at least this far from the sign's pose


def start_recalling(scene: SceneControl, client: Client) -> str:
    """Leave teach mode and turn motion on. Return the commander's answer."""
    client.set_mode(Mode.RECALL)
    scene.wait(lambda: client.mode is Mode.RECALL, "recall mode")
    return client.enable_motion()


class ScriptedUser:
    def __init__(self, scene: SceneControl, client: Client) -> None:
        self._scene, self._client = scene, client
        self.caption = "Teach: pose the arm, and show it a sign"  # for the animation

    def teach(self, lessons: Sequence[tuple[str, View]], bag: Path | None) -> None:
        print("Teaching: the arm holds a pose while the camera sees a sign.", flush=True)
        with recording(self._scene, bag):
            self._client.set_mode(Mode.TEACH)
            for lesson in lessons:
                self._teach(*lesson)
        self._client.set_mode(Mode.RECALL)
        self._scene.pose(HOME)

    def examine(self, trials: Sequence[tuple[str, View]], bag: Path | None) -> list[Outcome]:
        print("Recalling: each sign is shown from a new viewpoint, with motion on.", flush=True)
        start_recalling(self._scene, self._client)
        with recording(self._scene, bag):
            return [self._try(*trial) for trial in trials]

    def _teach(self, sign: str, view: View) -> None:
        scene, client = self._scene, self._client
        scene.pose(POSES[sign])
        scene.show(sign, view, SHOWING_TIME)
        state = client.says(ASSOCIATOR)
        scene.hide()
        news = (
            announcement(e for e in client.take_events() if e.kind is Kind.LEARNT)
            or f"nothing yet ({state})"
        )
        print(f"  {sign:<14} {news}", flush=True)

    def _try(self, sign: str, view: View) -> Outcome:
        scene, client = self._scene, self._client
        if sign in POSES and gap(scene.position, POSES[sign]) < _AWAY:
            client.stop()
            scene.pose(HOME)
        client.enable_motion()  # a stop fails its own showing, and not all that follow
        self.caption = (
            "Recall: the sign alone brings its pose back"
            if sign in POSES
            else "A sign that was never taught moves nothing"
        )
        start = scene.now
        client.take_events()
        scene.show(sign, view, SHOWING_TIME)
        scene.wait(self._is_at_rest, "the arm to arrive")
        state = client.says(ASSOCIATOR)
        scene.hide()
        scene.wait(self._is_at_rest, "the arm to rest")  # the empty room must move nothing
        recognised = (event for event in client.take_events() if event.kind is Kind.RECOGNISED)
        recalls = {event.stamp: scene.in_order(event.pose) for event in recognised}
        outcome = judge(sign, view, start, scene.path_since(start), recalls)

        error = outcome.end_error
        detail = "never taught" if error is None else f"{error:.4f} rad from its pose"
        if not outcome.passed:
            detail += f" ({state}; {client.says(COMMANDER)})"
        print(f"  {sign:<14} {outcome.verdict.value:<9} {detail}", flush=True)
        return outcome

    def _is_at_rest(self) -> bool:
        return self._scene.is_still() and self._client.motion is not Motion.MOVING
