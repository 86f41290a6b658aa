"""Home-made cards, from a generator that training never used."""

import importlib
from pathlib import Path

import cv2
import numpy as np
import pytest
from classroom import RADII

from msoinn_ros.presence import Standing
from msoinn_ros.stamps import SECOND
from msoinn_ros.vision.camera import SignCamera
from msoinn_ros.vision.signs import photograph

ON_PAPER = ["Printed digits", "Printed words", "Written words", "Road signs on cards"]


@pytest.fixture
def made(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2])
    return importlib.import_module("benchmarks.home_made")


def shown(made, card, hold, seed, is_grey=False):
    """Return the last sighting of a card that is brought into a room, or None."""
    rng, camera = np.random.default_rng(seed), SignCamera()
    room = photograph(None, rng)
    frames = [room] * 2 + [made.held_up(card, room, rng, hold)] * 3
    if is_grey:
        frames = [cv2.merge([cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY)] * 3) for frame in frames]
    return [camera.see(index * SECOND // 4, frame) for index, frame in enumerate(frames)][-1]


def answers(made, kind, hold, is_grey=False):
    """Show each card once to learn it, and four times more. Return (card, answer or None) pairs."""
    cards, upright = [draw() for draw in made.KINDS[kind]], made.Hold(5, 5, (150, 200))
    lessons = np.array([shown(made, card, upright, 0, is_grey).vector for card in cards])
    found = []
    for number, card in enumerate(cards):
        for view in range(4):
            seen = shown(made, card, hold, [number, view], is_grey)
            gaps = np.linalg.norm(lessons - (seen.vector if seen else 9), axis=1)
            nearest, next_nearest = np.sort(gaps)[:2]
            is_clear = nearest <= min(RADII.recall_radius, next_nearest - RADII.margin)
            found.append((number, gaps.argmin() if is_clear else None))
    return found


@pytest.mark.parametrize("is_grey", [False, True], ids=["colour", "grey"])
@pytest.mark.parametrize("kind", ON_PAPER)
def test_cards_that_are_turned_slanted_and_of_any_size_are_known(made, kind, is_grey):
    found = answers(made, kind, made.Hold(30, 45), is_grey)
    assert all(answer in (card, None) for card, answer in found)
    assert sum(answer == card for card, answer in found) >= 16


@pytest.mark.parametrize("kind", [*ON_PAPER, "Paper shapes"])
def test_a_partly_covered_card_is_itself_or_nothing(made, kind):
    found = answers(made, kind, made.Hold(10, 15, is_covered=True))
    assert all(answer in (card, None) for card, answer in found)


def test_paper_arrows_to_the_left_and_to_the_right_stay_apart(made):
    arrows = answers(made, "Paper shapes", made.Hold(30, 45))[:8]
    assert set(arrows) - {(0, None), (1, None)} == {(0, 0), (1, 1)}


@pytest.mark.parametrize("number", range(5))
def test_a_cut_out_arrives_although_its_box_is_mostly_room(made, number):
    card, hold = made.KINDS["Paper shapes"][number](), made.Hold(10, 15, (120, 240))
    assert shown(made, card, hold, number).presence.standing is Standing.ARRIVED


@pytest.mark.parametrize("seed", range(4))
def test_an_untaught_word_does_not_pass_for_the_taught_one_that_is_most_like_it(made, seed):
    cards, rng = importlib.import_module("benchmarks.cards"), np.random.default_rng(seed)
    _, _, pick, _, box = (draw() for draw in made.KINDS["Printed words"])
    robot, room = cards.Ours(), photograph(None, rng)
    robot.teach(1, room, made.held_up(pick, room, rng, cards.LESSON))
    frames = (made.held_up(card, room, rng, cards.LESSON) for card in (box, box, box, pick))
    assert [robot.recall(room, frame) for frame in frames] == [None, None, None, 1]
