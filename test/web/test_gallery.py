"""What the page is told of a memory."""

import json
from itertools import combinations

import numpy as np
import pytest
from classroom import RADII, Classroom, near, pose, sign

from msoinn_ros.web.gallery import Gallery


def overview(gallery):
    gallery.take_change()
    return json.loads(gallery.overview(), parse_constant=pytest.fail)


def test_a_stranger_is_matched_with_the_nearest_taught_sign_and_never_an_ignored_one():
    room = Classroom(noise=0)
    room.show(near(sign(1), 0.7))
    assert overview(Gallery(room.memory))["entries"][0]["match"] is None
    for number in range(3):
        room.teach(sign(number), pose(number))
    room.show(sign(9))
    close, *taught, far = overview(Gallery(room.memory))["entries"]
    assert close["match"] == {"id": 2, "distance": pytest.approx(0.7), "is_near": True}
    assert not far["match"]["is_near"] and not any(entry["match"] for entry in taught)
    room.edit("ignore", 2)
    assert overview(Gallery(room.memory))["entries"][0]["match"]["id"] in (1, 3)


def test_contested_pairs_follow_lessons_edits_and_undoing():
    room = Classroom(noise=0)
    gallery, apart = Gallery(room.memory), (RADII.same_radius + RADII.recall_radius) / 2

    def pairs():
        return [(pair["ids"], pair["distance"]) for pair in overview(gallery)["contested"]]

    room.teach(sign(0), pose(0))
    room.teach(sign(1), pose(1))
    assert pairs() == []
    room.teach(near(sign(0), apart), pose(2))
    assert pairs() == [([0, 2], pytest.approx(apart))]
    room.edit("edit", 0, poses=[room.memory.pose(room.memory.entries[2])])
    assert pairs() == []
    room.undo()
    assert len(pairs()) == 1
    room.edit("delete", 2)
    assert pairs() == []


@pytest.mark.parametrize("count", [1, 2, 30])
def test_a_cameras_clusters_are_drawn_apart_and_the_arm_where_its_nodes_are(count):
    room = Classroom()
    for number in range(count):
        room.teach(lambda t, n=number: near(sign(n), 0.8 * t), pose(number), seconds=1.2)
    arm, camera = overview(Gallery(room.memory))["networks"]

    centres = {cluster["id"]: np.array(cluster["at"]) for cluster in camera["clusters"]}
    assert sorted(centres) == list(range(count))[-24:] and camera["cluster_count"] == count
    assert all(np.linalg.norm(a - b) > 2.5 for a, b in combinations(centres.values(), 2))
    assert all(np.linalg.norm(at - centres[c]) < 1.01 for _, c, _, *at in camera["nodes"])
    clusters = {number: cluster for number, cluster, *_ in camera["nodes"]}
    assert camera["edges"] and all(clusters[a] == clusters[b] for a, b in camera["edges"])

    mean, *axes = np.array(list(arm["projection"].values())).T
    for number, _, _, *at in arm["nodes"]:
        projected = axes @ (room.memory.nodes["arm"][number].pattern - mean)
        assert projected == pytest.approx(at, abs=0.001)
