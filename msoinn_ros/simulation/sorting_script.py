"""The task `blocks`: which cards are shown, what goes on meanwhile, and how each is judged."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from itertools import cycle, pairwise

import numpy as np

from msoinn_ros.simulation.cell import TRAYS
from msoinn_ros.simulation.demonstrations import end_of
from msoinn_ros.simulation.household import LIGHTS
from msoinn_ros.simulation.presenter import View
from msoinn_ros.simulation.verdicts import Outcome, Verdict, judge_motion

CARDS = {"turn_left": "left", "turn_right": "right", "stop": "park"}  # and their routines
LYING_CARD = "turn_right"  # a larger copy of it leans on the counter throughout
_NEVER_TAUGHT = ("keep_left", "ahead_only", "no_entry", "keep_right")  # each is like a taught one
_ORDERS = {"turn_left": 5, "turn_right": 4, "stop": 3}

Places = Mapping[str, str]  # where each block is, by its name


class Moment(str, Enum):
    BEFORE = "before"  # while no card is up, and the arm rests with motion on
    WITH = "with"  # as the card goes up
    AFTER = "after"  # as it goes down, when a routine is under way


@dataclass(frozen=True)
class Showing:
    sign: str
    view: View
    light: str  # that the lamp changes to
    moment: Moment  # at which it does, and the figure walks past


@dataclass(frozen=True)
class SortingScript:
    lessons: list[Showing]
    trials: list[Showing]


@dataclass(frozen=True)
class SortingOutcome(Outcome):
    moved_blocks: dict[str, str]  # where each block ended whose place changed


def card_view(rng: np.random.Generator) -> View:
    """Return a view short of the aisle, clear of the lying card, and turned from facing us."""
    view = View.random(rng, distances=(0.7, 0.95), bearings=(-0.3, -0.1))
    return replace(view, pan=view.pan + math.atan2(view.left, view.distance))


def write_sorting_script(seed: int, short: bool = False) -> SortingScript:
    """Return 3 lessons and 12 + 4 trials, or 3 + 1. The seed sets the order and the views."""
    rng = np.random.default_rng(seed)
    shown = [sign for sign, times in _ORDERS.items() for _ in range(1 if short else times)]
    shown += _NEVER_TAUGHT[:1] if short else _NEVER_TAUGHT
    rng.shuffle(shown)
    while ("stop", "stop") in pairwise(sign for sign in shown if sign in CARDS):
        rng.shuffle(shown)  # an arm that is parked already would prove nothing by ending there
    lights = cycle([*LIGHTS][::-1])
    order = [list(Moment)[index] for index in rng.permutation(len(Moment))]
    moments = cycle(order + order[1:] + order[:1] + order[2:] + order[:2])  # each with each light
    lessons = [Showing(sign, card_view(rng), next(lights), Moment.AFTER) for sign in CARDS]
    trials = [Showing(sign, card_view(rng), next(lights), next(moments)) for sign in shown]
    return SortingScript(lessons, trials)


def judge_sorting(
    showing: Showing,
    stamp: int,
    path: np.ndarray,
    recalls: Sequence[tuple[int, str]],
    places: tuple[Places, Places],
) -> SortingOutcome:
    """Judge by the arm's (steps, joints) `path`, and the blocks' `places` before and after.

    `recalls` has the stamp and the card of each. A taught card may recall once, and only itself.
    """
    routine, (before, after) = CARDS.get(showing.sign), places
    is_misrecalled = [card for _, card in recalls] not in ([], [showing.sign])
    verdict, *errors = judge_motion(path, end_of(routine) if routine else None, is_misrecalled)
    moved = {block: place for block, place in after.items() if place != before.get(block)}
    wanted = [("pick_up", routine)] if routine in TRAYS else []
    if verdict is Verdict.RIGHT and [(before.get(b), to) for b, to in moved.items()] != wanted:
        verdict = Verdict.WRONG
    stamps = [stamp for stamp, _ in recalls]
    start_error, end_error = errors
    return SortingOutcome(
        showing.sign, showing.view, stamp, verdict, start_error, end_error, stamps, moved
    )
