"""Only a sign that arrives teaches and moves the arm, and it does so once."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
from film_set import WIDTH, Robot, Scene

from msoinn_ros.events import Mode
from msoinn_ros.memory.edits import Edit, Verb
from msoinn_ros.stamps import SECOND

POSES = {"stop": 0.5, "turn_left": -0.5, "give_way": 0.9}
ROOM, WALL = Scene(), Scene(room=None)
NO_FINDER = "camera_features.finder=none"


@pytest.fixture(scope="module")
def memory():
    return Robot().teach(ROOM, **POSES).pipeline.memory


@pytest.fixture
def robot(memory):
    return Robot(memory=memory)


@pytest.fixture
def pupil():
    pupil = Robot()
    pupil.pipeline.set_mode(Mode.TEACH)
    return pupil


def passer_by(robot, scene, rng):
    width = rng.uniform(60, 400)
    robot.watch(
        rng.uniform(1, 4), lambda t: replace(scene, figure=(t * (WIDTH + width) - width, width))
    )


def bystander(robot, scene, rng):
    robot.watch(
        rng.uniform(0.3, 4), replace(scene, figure=(rng.uniform(0, 220), rng.uniform(100, 200)))
    )


def shadow(robot, scene, rng):
    robot.watch(2, lambda t: replace(scene, shadow=t * WIDTH))


def lights_out(robot, scene, rng):
    robot.watch(rng.uniform(0.3, 3), replace(scene, light=rng.choice([0.02, 0.4])))


def bump(robot, scene, rng):
    robot.watch(rng.uniform(0.2, 2), replace(scene, pan=rng.choice([2, -5, 15, -25])))


def stall(robot, scene, rng):
    robot.watch(rng.uniform(0.5, 6), None)


def late_frames(robot, scene, rng):
    robot.watch(rng.choice([0.1, 0.5]), scene, late=rng.choice([0.7, -0.7, 5]))
    robot.watch(3, scene)  # or the stamps would be refused for jumping about


def clock_step(robot, scene, rng):
    robot.now += int(rng.choice([-20, 20])) * SECOND


def camera_restart(robot, scene, rng):
    robot.restart_camera()


def associator_restart(robot, scene, rng):
    robot.restart_associator()


def edit(robot, scene, rng):
    associator = robot.pipeline.associator
    if associator.verdict("camera").answer:
        verb = rng.choice([Verb.DELETE, Verb.IGNORE, Verb.RENAME])
        robot.pipeline.edit(Edit(verb, associator.edit_to_forget().entry, "another name"))
        robot.watch(1.5, scene)
        robot.pipeline.edit(Edit(Verb.UNDO))


DISTURBANCES = [
    *(passer_by, bystander, shadow, lights_out, bump, stall, late_frames, clock_step),
    *(camera_restart, associator_restart, edit),
]


def disturb(robot, scene, rng, count):
    done = []
    for disturbance in rng.choice(DISTURBANCES, count):
        done.append(disturbance.__name__)
        disturbance(robot, scene, rng)
        robot.watch(rng.uniform(0.7, 1.5), scene)
    return done


def routine_ends(robot):
    entries = robot.pipeline.memory.entries.values()
    return np.array([(e.steps[0].values[0], e.steps[-1].values[0]) for e in entries if e.steps])


def random_place(rng):
    return int(rng.integers(70, 250)), int(rng.integers(60, 180)), int(rng.integers(50, 100))


@pytest.mark.parametrize("seed", range(24))
def test_a_sign_that_lies_in_view_moves_the_arm_only_when_it_arrives(robot, seed):
    rng = np.random.default_rng(seed)
    room, name = Scene(room=None if seed % 4 == 3 else seed), rng.choice(list(POSES))
    lying, arrives = room.showing(name, *random_place(rng)), seed % 2
    robot.watch(arrives, room).watch(1.5, lying)
    done = disturb(robot, lying, rng, 4)
    assert robot.moves == [POSES[name]] * arrives, done
    told = [event.kind for event in robot.events if event.reason == "arrived"]
    assert told == ["shown", "recognised"] * arrives, done

    robot.watch(1.5, room).watch(1, room.showing(name, *random_place(rng)))
    assert robot.moves[arrives:] == [POSES[name]], done


@pytest.mark.parametrize("seed", range(12))
def test_what_belongs_to_the_room_is_never_taught(pupil, seed):
    rng = np.random.default_rng(100 + seed)
    room = Scene(room=seed).showing("speed_30", *random_place(rng))
    pupil.watch(2, room)
    assert "already there" in pupil.status
    done = []
    for _ in range(4):
        done += disturb(pupil, room, rng, 1)
        pupil.pipeline.set_mode(Mode.TEACH)
        pupil.watch(1.2, room, angle=rng.uniform(-1, 1))
    assert pupil.lessons == [] and not pupil.pipeline.memory.entries, done


@pytest.mark.parametrize("seed", range(16))
def test_an_arm_that_creeps_across_a_sign_begins_no_showing(robot, seed):
    rng = np.random.default_rng(200 + seed)
    (x, y, side), name, arrives = random_place(rng), rng.choice(list(POSES)), seed % 2
    room = Scene(room=seed, light=rng.uniform(0.5, 1))
    lying, radius = room.showing(name, x, y, side), side * rng.uniform(0.3, 0.55)
    robot.watch(arrives, room).watch(1.5, lying)
    lying = replace(lying, pan=3 * (seed % 4 > 1))  # as a wrist camera comes to rest
    robot.watch(1, lying)
    stops = [(-1.5, rng.uniform(-0.6, 0.6)), *rng.uniform(-0.7, 0.7, (2, 2)), (0.5, 1.5)]
    for start, end in itertools.pairwise(np.array(stops + stops[-2::-1]) * side + (x, y)):
        robot.watch(1.5, lambda t, a=start, b=end: replace(lying, wrist=(*a + t * (b - a), radius)))
    robot.watch(1.5, lying)
    assert robot.moves == [POSES[name]] * arrives
    assert [e.kind for e in robot.events if e.reason == "arrived"].count("shown") == arrives


@pytest.mark.parametrize("seed", range(6))
def test_a_sign_is_seen_to_go_although_the_light_has_changed(robot, seed):
    rng = np.random.default_rng(300 + seed)
    room, place = Scene(room=seed, light=0.7), random_place(rng)
    relit = replace(room, lamp=rng.uniform(0.2, 0.5))
    robot.watch(1, room).watch(1.5, room.showing("stop", *place)).watch(2, relit)
    robot.watch(1.5, relit.showing("stop", *place))
    assert robot.moves == [POSES["stop"]] * 2


@pytest.mark.parametrize("seed", range(12))
def test_a_card_held_in_front_of_a_lying_one_does_not_make_that_arrive(robot, seed):
    rng = np.random.default_rng(400 + seed)
    x, y, side, arrives = int(rng.integers(110, 210)), 110, int(rng.integers(50, 70)), seed % 2
    room = Scene(room=seed)
    lying = room.showing("turn_left", x, y, side)
    robot.watch(arrives, room).watch(9 if arrives else 1.5, lying)
    across, down, larger = *rng.uniform(-0.5, 0.5, 2) * side, round(side * rng.uniform(1.1, 1.6))

    def held(rise):
        return lying.showing("stop", x + across, round(180 + rise * (y + down - 180)), larger)

    robot.watch(0.4, held).watch(1.5, held(1)).watch(0.4, lambda t: held(1 - t)).watch(2, lying)
    assert robot.moves.count(POSES["turn_left"]) == arrives


def test_a_copy_of_a_lying_card_begins_its_routine_when_it_is_shown(pupil):
    room = ROOM.showing("turn_left", 50, 120, 56)
    pupil.pipeline.set_mode(Mode.RECORD)
    pupil.watch(1, room).watch(1.5, room.showing("stop", 220)).watch(4, room, angle=lambda t: t)
    pupil.watch(0.5, room, 1).watch(1.5, room.showing("turn_left again", 220, 120, 70))
    pupil.watch(2, room, angle=lambda t: 1 + t).watch(0.5, room, 2).pipeline.set_mode(Mode.RECALL)
    assert routine_ends(pupil.watch(1, room)) == pytest.approx(np.array([(0, 1), (1, 2)]), abs=0.03)


def test_a_card_that_was_put_down_does_not_take_over_the_next_routine(pupil):
    room = ROOM.showing("turn_left", 70, 120, 70)
    pupil.pipeline.set_mode(Mode.RECORD)
    pupil.watch(1, ROOM).watch(1.5, room).watch(8, room, angle=lambda t: t).watch(0.5, room, 1)
    pupil.watch(1.5, room.showing("stop", 220)).watch(4, room, angle=lambda t: 1 + t)
    pupil.watch(0.5, room, 2).pipeline.set_mode(Mode.RECALL)
    assert routine_ends(pupil.watch(1, room)) == pytest.approx(np.array([(0, 1), (1, 2)]), abs=0.03)


def test_a_passer_by_does_not_make_two_showings_of_one(robot):
    shown = ROOM.showing("speed_30")
    robot.watch(1, ROOM).watch(1.5, shown).watch(2, replace(shown, figure=(60, 200)))
    robot.watch(1.5, shown).watch(1.5, ROOM)
    assert [event.kind for event in robot.events] == ["shown", "unknown", "gone"]
    assert [e.showings for e in robot.pipeline.memory.entries.values() if e.state == "seen"] == [1]


def test_a_sign_that_was_there_is_reported_once_and_the_status_says_what_to_do(robot):
    robot.watch(5, ROOM.showing("stop"))
    assert (robot.reports, robot.moves) == ([0.5], [])
    assert (
        robot.status
        == "sign 0 recognised, but it was already there: take it away, and show it again"
    )


@pytest.mark.parametrize("room", [ROOM, WALL])
def test_a_sign_that_was_there_is_taught_when_it_is_taken_away(pupil, room):
    assert pupil.watch(2, room.showing("stop"), 0.3).lessons == []
    pupil.watch(1.2, room, 0.8).pipeline.set_mode(Mode.RECALL)
    assert pupil.watch(1, room.showing("stop")).moves == [0.3]


def test_a_sign_that_was_there_is_taught_when_it_is_moved_about(pupil):
    pupil.watch(2, ROOM.showing("stop", 140, 70), 0.3)
    assert pupil.watch(1, lambda t: ROOM.showing("stop", 140 + 40 * t, 70)).lessons


def test_a_small_sign_counts_beside_a_large_poster(robot):
    room = ROOM.showing("give_way", 80, 120, 120)
    robot.watch(2, room).watch(1, room.showing("stop", 240, 120, 60)).watch(3, room)
    assert robot.moves == [0.5]


def test_a_card_that_was_left_lying_gives_way_to_a_smaller_one(robot):
    lying = ROOM.showing("give_way", 80, 120, 120)
    robot.watch(1, ROOM).watch(9, lying).watch(1, lying.showing("stop", 240, 120, 60))
    assert robot.watch(3, lying).moves == [0.9, 0.5]


def test_a_second_sign_does_not_take_over_while_the_first_is_hidden(robot):
    first = ROOM.showing("stop", 80, 120, 110)
    both = first.showing("turn_left", 240, 120, 60)
    robot.watch(1, ROOM).watch(1, first).watch(2, both)
    assert robot.watch(1.5, replace(both, figure=(10, 150))).watch(2, both).reports == [0.5]


@pytest.mark.parametrize("room", [ROOM, WALL])
def test_a_hand_may_carry_a_sign_in_and_out_and_in_again(robot, room):
    for _ in range(3):
        robot.watch(1.2, room).watch(0.8, lambda t: room.showing("stop", -50 + 210 * t))
        robot.watch(1, room.showing("stop")).watch(
            0.6, lambda t: room.showing("stop", 160 - 210 * t)
        )
    assert robot.moves == [0.5] * 3


def test_signs_swapped_in_one_place_each_count(robot):
    robot.watch(1, ROOM)
    for name in ("stop", "turn_left", "stop", "give_way", "stop"):
        robot.watch(1, ROOM.showing(name))
    assert robot.moves == [0.5, -0.5, 0.5, 0.9, 0.5]
    assert [event.id for event in robot.events if event.kind == "shown"] == [0, 1, 0, 2, 0]


@pytest.mark.parametrize(
    ("first", "second"),
    [("turn_left", "speed_30"), ("speed_30", "no_entry"), ("no_entry", "keep_left")],
)
def test_a_disc_that_takes_the_place_of_another_is_not_that_one_covered(robot, first, second):
    robot.watch(1, ROOM).watch(1.5, ROOM.showing(first)).watch(1.5, ROOM.showing(second))
    assert [event.kind for event in robot.events].count("shown") == 2


@pytest.mark.parametrize("between", [WALL, ROOM])
def test_without_a_finder_the_view_between_signs_is_no_sign(between):
    robot = Robot(NO_FINDER)
    robot.pipeline.set_mode(Mode.TEACH)
    robot.watch(3, between, 0.1).watch(2, WALL.showing("stop", side=230), 0.5).watch(
        3, between, 0.2
    )
    robot.pipeline.set_mode(Mode.RECALL)
    for _ in range(2):
        robot.watch(1, WALL.showing("stop", side=230)).watch(2, between)
    assert (len(robot.lessons), robot.reports, robot.moves) == (1, [0.5] * 2, [0.5] * 2)


def test_without_a_finder_a_first_view_that_gives_way_to_a_blank_one_was_a_sign():
    robot, sign = Robot(NO_FINDER), WALL.showing("stop", side=230)
    robot.pipeline.set_mode(Mode.TEACH)
    robot.watch(2, sign, 0.5).watch(2, WALL, 0.1).pipeline.set_mode(Mode.RECALL)
    assert robot.watch(1, sign).moves == [0.5]


def test_without_a_finder_a_view_that_stays_becomes_the_one_between_signs():
    robot, sign, rearranged = Robot(NO_FINDER), WALL.showing("stop", side=230), Scene(room=5)
    robot.pipeline.set_mode(Mode.TEACH)
    robot.watch(1, ROOM, 0.5).watch(2, sign).watch(1.5, ROOM).pipeline.set_mode(Mode.RECALL)
    robot.watch(22, rearranged)
    for _ in range(2):
        robot.watch(1, sign).watch(1.5, rearranged)
    assert robot.moves == [0.5] * 2


@pytest.mark.parametrize("room", [ROOM, Scene(room=5), Scene(room=9), WALL])
@pytest.mark.parametrize("seconds", [0.6, 3, 8])
def test_without_a_finder_what_a_wrist_camera_turns_to_has_not_arrived(room, seconds):
    robot, poster = Robot(NO_FINDER), room.showing("give_way", 420, side=180)
    turned = replace(poster, pan=190)
    robot.pipeline.set_mode(Mode.TEACH)
    robot.watch(1.5, poster, 0).watch(seconds, lambda t: replace(poster, pan=190 * t), lambda t: t)
    assert robot.watch(3, turned, 1).lessons == []
    if room.room in (0, 5):  # the others are too bare to tell where the turn has ended
        robot.watch(2, WALL.showing("stop", side=230)).watch(3, turned)
        robot.pipeline.set_mode(Mode.RECALL)
        assert robot.watch(1, WALL.showing("stop", side=230)).watch(2, turned).moves == [1]
        assert len(robot.lessons) == 1
