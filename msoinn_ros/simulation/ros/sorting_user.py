"""The scripted user of the task `blocks`: it demonstrates three routines, and then shows cards."""

from collections.abc import Sequence

import numpy as np

from msoinn_ros.client import Client, Kind, Mode
from msoinn_ros.simulation.cell import TRAYS
from msoinn_ros.simulation.demonstrations import (
    OPEN,
    READY,
    ROUTINES,
    Action,
    demonstrate,
    way_to,
)
from msoinn_ros.simulation.household import WALK_TIME
from msoinn_ros.simulation.ros.scene_control import SceneControl
from msoinn_ros.simulation.ros.scripted_user import ScriptedUser, wait_for_rest
from msoinn_ros.simulation.sorting_script import (
    CARDS,
    Moment,
    Showing,
    SortingOutcome,
    judge_sorting,
    write_sorting_script,
)
from msoinn_ros.stamps import nanoseconds
from msoinn_ros.wording import event_words

_JOBS = {"left": "block to the left tray", "right": "block to the right tray", "park": "park"}
_SAVING_TIME = 5.0  # s within which a routine that has ended is announced


class SortingUser(ScriptedUser[Showing]):
    SPEED_UP = 6.0

    def __init__(self, scene: SceneControl, client: Client, seed: int, short: bool) -> None:
        self._script, self._rng = write_sorting_script(seed, short), np.random.default_rng(seed)
        self._cards: dict[int | None, str] = {}  # by the id of their entries
        super().__init__(scene, client, self._script.trials)

    def teach(self) -> None:
        print("Recording: a card is shown, and the arm is guided through its routine.", flush=True)
        self.caption = "Teach: show a card, and guide the arm once"
        self._arm.grip(OPEN)
        for lesson in self._script.lessons:
            self._guide(way_to(READY, self._arm.position))
            print(f"  {lesson.sign:<14} {self._record(lesson)}", flush=True)

    def examine(self, trial: Showing) -> SortingOutcome:
        scene, arm, routine = self._scene, self._arm, CARDS.get(trial.sign)
        self._client.enable_motion()  # a stop fails its own showing, and not all that follow
        with self._expecting_nothing():
            self._prepare(trial)
            if trial.moment is Moment.BEFORE:
                self.caption = "Passers-by, the light and the card on the counter move nothing"
                arm.wait_until(self._disturb(trial))
        self.caption = f"Recall: {_JOBS[routine]}" if routine else self.NEVER_TAUGHT
        start, before = arm.now, scene.places
        state, quiet_at = self._hold_up(trial)
        wait_for_rest(self._scene, self._client)
        arm.wait_until(quiet_at)
        wait_for_rest(self._scene, self._client)
        recalls = [(event.stamp, self._cards.get(event.id, "")) for event in self._recalls()]
        path, places = arm.path_since(start), (before, scene.places)
        outcome = judge_sorting(trial, start, path, recalls, places)
        ends = [f"a block is now {_where(place)}" for place in outcome.moved_blocks.values()]
        idle = "no block moved" if routine else "never taught"
        self._tell(outcome, "; ".join(ends) or idle, state)
        return outcome

    def _record(self, lesson: Showing) -> str:
        """Demonstrate a card's routine, and return what was learnt."""
        client, routine = self._client, CARDS[lesson.sign]
        self.caption = f"Teach: show a card, and guide the arm once: {_JOBS[routine]}"
        self._prepare(lesson)
        client.set_mode(Mode.RECORD)
        state, quiet_at = self._hold_up(lesson)
        self._guide(ROUTINES[routine])
        self._arm.wait_until(quiet_at)
        client.set_mode(Mode.RECALL)
        try:
            learnt = client.wait_for(Kind.LEARNT, timeout=_SAVING_TIME)
        except TimeoutError:
            return f"nothing was learnt ({state})"
        self._cards[learnt.id] = lesson.sign
        return event_words(learnt)

    def _prepare(self, showing: Showing) -> None:
        if (routine := CARDS.get(showing.sign)) in TRAYS:
            self._scene.feed(routine)
        self._scene.aim(showing.view)

    def _hold_up(self, showing: Showing) -> tuple[str, int]:
        """Show a card. Return what the associator said, and when the room will be quiet again."""
        quiet_at = self._disturb(showing) if showing.moment is Moment.WITH else 0
        state = self._show(showing.sign)
        self._scene.hide()
        return state, self._disturb(showing) if showing.moment is Moment.AFTER else quiet_at

    def _disturb(self, showing: Showing) -> int:
        """Change the light and set the figure off. Return the time at which it will have passed."""
        self._scene.light(showing.light)
        self._scene.walk_past()
        return self._arm.now + nanoseconds(WALK_TIME)

    def _guide(self, actions: Sequence[Action]) -> None:
        self._arm.guide(demonstrate(self._arm.position, actions, self._rng))


def _where(place: str) -> str:
    return f"in the {place} tray" if place in TRAYS else "in no tray"
