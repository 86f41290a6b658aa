import numpy as np
import pytest

from msoinn_ros.association.counts import NOBODY, Counts, co_occurrences, is_link


def test_wins_are_paired_by_time():
    wins = {
        "camera": (np.array([10, 30]), np.array([7, 8])),
        "arm": (np.array([9, 18, 24, 31]), np.array([1, 1, 1, 2])),
    }
    assert co_occurrences(wins) == {(("camera", 7), ("arm", 1)): 1, (("camera", 8), ("arm", 2)): 1}


def test_totals_follow_every_change_of_a_count():
    counts = Counts()
    for cue, target, count in [(0, 0, 5), (1, 0, 2), (NOBODY, 1, 4), (1, 0, 3), (0, 0, 0)]:
        counts.put(("camera", cue), ("arm", target), count)
    assert (counts.total("camera", "arm"), counts.total("camera", "arm", [0])) == (7, 3)
    assert list(counts.involving(("arm", 0))) == [(("camera", 1), ("arm", 0), 3)]
    assert counts.of_cue(("camera", 0)) == {}


@pytest.mark.parametrize(
    ("together", "with_cue", "with_target", "occasions", "expected"),
    [
        (3, 3, 3, 10, True),
        (2, 2, 2, 10, False),
        (4, 6, 4, 20, True),
        (4, 7, 4, 20, False),
        (4, 4, 9, 14, True),
        (4, 4, 10, 14, False),
    ],
)
def test_a_link_needs_three_showings_two_thirds_and_twice_the_chance(
    together, with_cue, with_target, occasions, expected
):
    assert is_link(together, with_cue, with_target, occasions) == expected
