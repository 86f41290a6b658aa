"""The scripted user of the task `poses`: one sign, one pose."""

from msoinn_ros.client import Client, Kind, Mode
from msoinn_ros.simulation.arm_geometry import ARM
from msoinn_ros.simulation.pose_script import HOME, POSES, judge, write_script
from msoinn_ros.simulation.presenter import View
from msoinn_ros.simulation.ros.scene_control import SceneControl
from msoinn_ros.simulation.ros.scripted_user import ScriptedUser, wait_for_rest
from msoinn_ros.simulation.verdicts import Outcome, gap
from msoinn_ros.wording import announcement

_AWAY = 0.3  # rad; the arm starts each showing at least this far from the sign's pose


class PosingUser(ScriptedUser[tuple[str, View]]):
    SPEED_UP = 2.5

    def __init__(self, scene: SceneControl, client: Client, seed: int, short: bool) -> None:
        self._script = write_script(seed, short)
        super().__init__(scene, client, self._script.trials)

    def teach(self) -> None:
        print("Teaching: the arm holds a pose while the camera sees a sign.", flush=True)
        self.caption = "Teach: pose the arm, and show it a sign"
        self._client.set_mode(Mode.TEACH)
        for sign, view in self._script.lessons:
            self._arm.pose(POSES[sign])
            self._scene.aim(view)
            state = self._show(sign)
            self._scene.hide()
            news = announcement(e for e in self._client.take_events() if e.kind is Kind.LEARNT)
            print(f"  {sign:<14} {news or f'nothing yet ({state})'}", flush=True)
        self._client.set_mode(Mode.RECALL)
        self._arm.pose(HOME)

    def examine(self, trial: tuple[str, View]) -> Outcome:
        (sign, view), arm, client = trial, self._arm, self._client
        if sign in POSES and gap(arm.position, POSES[sign]) < _AWAY:
            client.stop()
            arm.pose(HOME)
        client.enable_motion()  # a stop fails its own showing, and not all that follow
        self.caption = "Recall: the sign alone brings its pose back"
        if sign not in POSES:
            self.caption = self.NEVER_TAUGHT
        with self._expecting_nothing():
            self._scene.aim(view)
        start = arm.now
        self._show(sign)
        wait_for_rest(self._scene, self._client)
        state = self._state()
        self._scene.hide()
        wait_for_rest(self._scene, self._client)  # the empty room must move nothing
        recalls = {event.stamp: [event.pose[name] for name in ARM] for event in self._recalls()}
        outcome = judge(sign, view, start, arm.path_since(start), recalls)
        error = outcome.end_error
        detail = "never taught" if error is None else f"{error:.4f} rad from its pose"
        self._tell(outcome, detail, state)
        return outcome
