"""How right and how fast routes are, on real arms: `python -m benchmarks.routes [PAIRS]`."""

import sys
import time
from collections.abc import Iterator, Sequence

import numpy as np

from benchmarks.real_arms import ARMS, OTHERS, Arm, Recheck, random_boxes
from benchmarks.tables import print_table
from msoinn_ros.events import Refusal
from msoinn_ros.layout import Layout
from msoinn_ros.memory.contents import MAP, Node
from msoinn_ros.motion.arm_map import ArmMap
from msoinn_ros.motion.routes import Router

PAIRS, PAIRS_A_SCENE, NODES, DETOUR_SCENES = 1000, 20, 20_000, 10
# Ten times finer than the router's least step, half the margin, at a metre from the joint.
FINE_STEP = 0.0005  # rad
_NODE_STEP = 0.25  # rad


def wandering_map(arm: Arm, rng: np.random.Generator, count: int) -> list[Node]:
    """Return a map of trips between poses, made before any obstacle was there."""
    router, hubs = arm.router(), list[np.ndarray]()
    while len(hubs) < count * 150 // NODES:
        hubs += [pose for pose in arm.random_poses(rng, 1) if _routes(router, pose, pose)]
    nodes = [Node(number, MAP, pose) for number, pose in enumerate(hubs)]
    while len(nodes) < count:
        last, end = rng.choice(len(hubs), 2, replace=False).tolist()
        steps = max(2, round(float(np.linalg.norm(hubs[end] - hubs[last])) / _NODE_STEP))
        for step, pose in enumerate(np.linspace(hubs[last], hubs[end], steps + 1)[1:-1], 2):
            edges = tuple((older, 0, 1) for older in ((last, end) if step == steps else (last,)))
            last = len(nodes)
            nodes.append(Node(last, MAP, pose + rng.normal(0, 0.02, len(pose)), edges=edges))
    return nodes[:count]


def straight_lines(pairs: int, step: float = FINE_STEP) -> Iterator[Sequence[object]]:
    for name, arm in ARMS.items():
        rng, times, loads = np.random.default_rng(1), [], []
        accepted = touching = wrongly_refused = 0
        for _ in range(pairs // PAIRS_A_SCENE):
            boxes, began = random_boxes(rng), time.process_time()
            router = arm.router(boxes)
            loads.append(time.process_time() - began)
            recheck, margin = Recheck(arm, boxes), arm.settings().collision_margin
            for line in arm.random_poses(rng, 2 * PAIRS_A_SCENE).reshape(PAIRS_A_SCENE, 2, -1):
                ways = _routes(router, *line)
                times.append(arm.first_command(boxes, ArmMap(), *line))
                accepted += len(ways)
                touching += any(recheck.touches(way, step) for way in ways)
                if not ways:
                    steps = (0.02, step)
                    wrongly_refused += not any(recheck.touches(line, s, margin) for s in steps)
        yield name, len(times), accepted, touching, wrongly_refused, _ms(times), _ms(loads)


def detours() -> Iterator[Sequence[object]]:
    for name, arm in ARMS.items():
        rng, arm_map = np.random.default_rng(2), ArmMap()
        nodes, began = wandering_map(arm, rng, NODES), time.process_time()
        arm_map.update(Layout("joints", arm.joints), nodes, (), whole=True)
        update, touching = time.process_time() - began, 0
        found, refused = list[float](), list[float]()
        for _ in range(DETOUR_SCENES):
            boxes = random_boxes(rng)
            router, plain = arm.router(boxes, arm_map), arm.router(boxes)
            recheck, tried = Recheck(arm, boxes), 0
            while tried < 10:
                start, goal = (nodes[n].pattern for n in rng.choice(NODES, 2))
                are_free = _routes(plain, start, start) and _routes(plain, goal, goal)
                if are_free and not _routes(plain, start, goal):
                    tried += 1
                    ways = _routes(router, start, goal)
                    (found if ways else refused).append(
                        arm.first_command(boxes, arm_map, start, goal)
                    )
                    touching += any(recheck.touches(way, FINE_STEP) for way in ways)
        yield name, len(found), touching, _ms(found), len(refused), _ms(refused), _ms([update])


def _routes(router: Router, start: np.ndarray, goal: np.ndarray) -> list[np.ndarray]:
    """Return the route, unless it is refused."""
    try:
        return [router.route(start, goal, OTHERS)]
    except Refusal:
        return []


def _ms(seconds: Sequence[float]) -> str:
    return f"{np.median(seconds) * 1e3:.1f} / {max(seconds) * 1e3:.1f}" if seconds else "-"


def main() -> None:
    print(
        "Times are the median and the worst, in ms of processor time, from a recall to its first",
        "command or its refusal. Blocked lines, with a map of",
        NODES,
        "nodes:",
    )
    header = ["Arm", "Detours", "Touching", "Detour", "Refused", "Refusal", "Taking in the map"]
    print_table(header, detours())
    header = ["Arm", "Pairs", "Accepted", "Touching", "Refused though clear", "Route", "Loading"]
    print_table(header, straight_lines(int(sys.argv[1]) if sys.argv[1:] else PAIRS))


if __name__ == "__main__":
    main()
