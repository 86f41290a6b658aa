from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

from msoinn_ros.simulation.arm_geometry import ARM, pointing_down_at
from msoinn_ros.simulation.demonstrations import (
    CLOSED,
    OPEN,
    READY,
    ROUTINES,
    SPOTS,
    demonstrate,
    end_of,
)
from msoinn_ros.simulation.household import LIGHTS
from msoinn_ros.simulation.presenter import View
from msoinn_ros.simulation.sorting_script import (
    CARDS,
    Moment,
    Showing,
    judge_sorting,
    write_sorting_script,
)
from msoinn_ros.simulation.verdicts import gap

START, LEFT, PARK = pointing_down_at(READY), end_of("left"), end_of("park")
BEFORE = {"old": "right", "new": "pick_up"}


@pytest.mark.parametrize("seed", range(20))
def test_twelve_cards_are_shown_among_others_in_every_light_and_at_every_moment(seed):
    script = write_sorting_script(seed)
    assert script == write_sorting_script(seed)
    assert [lesson.sign for lesson in script.lessons] == list(CARDS)
    routines = [CARDS[trial.sign] for trial in script.trials if trial.sign in CARDS]
    assert Counter(routines) == {"left": 5, "right": 4, "park": 3}
    assert ("park", "park") not in pairwise(routines)
    showings = script.lessons + script.trials
    assert len({showing.view for showing in showings}) == len(showings) == 19
    assert all(one.light != other.light for one, other in pairwise(showings))
    pairs = {(trial.light, trial.moment) for trial in script.trials}
    assert len(pairs) == len(LIGHTS) * len(Moment)


@pytest.mark.parametrize(
    ("sign", "end", "recalled", "after", "verdict"),
    [
        ("turn_left", LEFT, ["turn_left"], {"new": "left"}, "right"),
        ("turn_left", LEFT, ["turn_left"], {}, "wrong"),
        ("turn_left", LEFT, ["turn_left"], {"new": "right"}, "wrong"),
        ("turn_left", LEFT, ["turn_left"], {"new": "elsewhere"}, "wrong"),
        ("turn_left", LEFT, ["turn_left"], {"old": "left"}, "wrong"),
        ("turn_left", LEFT, ["turn_left"], {"new": "left", "old": "elsewhere"}, "wrong"),
        ("turn_left", LEFT, ["turn_left", "turn_right"], {"new": "left"}, "wrong"),
        ("turn_left", LEFT, ["turn_left", "turn_left"], {"new": "left"}, "wrong"),
        ("turn_left", PARK, ["turn_left"], {"new": "left"}, "wrong"),
        ("turn_left", START, [], {}, "silent"),
        ("stop", PARK, ["stop"], {}, "right"),
        ("stop", PARK, ["stop"], {"new": "elsewhere"}, "wrong"),
        ("keep_left", START, [], {}, "ignored"),
        ("keep_left", START, ["turn_left"], {}, "untaught"),
        ("keep_left", PARK, [], {}, "untaught"),
    ],
)
def test_a_card_is_judged_by_where_the_blocks_and_the_arm_ended(
    sign, end, recalled, after, verdict
):
    showing = Showing(sign, View(1, 0, 0, 0, 0, 0), "noon", Moment.WITH)
    path, recalls = np.array([START, end]), list(enumerate(recalled))
    outcome = judge_sorting(showing, 0, path, recalls, (BEFORE, BEFORE | after))
    assert (outcome.verdict, outcome.moved_blocks) == (verdict, after)


@pytest.mark.parametrize("seed", range(5))
def test_a_demonstration_trembles_throughout_and_grips_where_it_should(seed):
    shown = demonstrate(START, ROUTINES["left"], np.random.default_rng(seed))
    times, path = shown.command.times, shown.command.positions
    assert gap(path[0], START) < 0.001 and gap(path[-1], LEFT) < 0.001
    assert np.all(np.abs(path) < [joint.upper for joint in ARM.values()])
    assert [position for _, position in shown.grips] == [CLOSED, OPEN]
    for (time, _), spot in zip(shown.grips, ("block", "left"), strict=True):
        held = path[(times > time) & (times < time + 0.8)]
        assert gap(held, pointing_down_at(SPOTS[spot])) < 0.008
        assert np.ptp(held, axis=0).min() > 0.005
