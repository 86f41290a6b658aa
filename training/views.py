"""A printed sign as a camera sees it: placed, mounted or held, lit, blurred and noisy."""

import math
from functools import cache
from random import Random
from typing import Any

import cv2
import numpy as np

from training.clutter import surroundings
from training.designs import COLOURS, HALF, SIDE, Design, family, print_sign, shade

_TO_UNIT = np.array([[1, 0, (1 - SIDE) / 2], [0, 1, (1 - SIDE) / 2], [0, 0, HALF]]) / HALF
_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)], np.float64)
_GREY = np.array([0.114, 0.587, 0.299])


def foreshortening(rng: Random) -> float:
    """Return the factor by which turning away changes a sign's width over its height."""
    return math.exp(rng.gauss(-0.03, 0.1) if rng.random() < 0.7 else rng.gauss(-0.15, 0.28))


def placement(
    rng: Random, centre: tuple[float, float], size: tuple[float, float], roll: float
) -> np.ndarray:
    """Return a 3x3 homography from the sign's square, -1 to 1, to a box of `size` pixels."""
    cos, sin, shear = math.cos(roll), math.sin(roll), rng.gauss(0, 0.04)
    half_x, half_y = size[0] / 2, size[1] / 2
    lean_x, lean_y = rng.gauss(0, 0.03), rng.gauss(0, 0.025)
    x, y = centre
    return np.array([
        [half_x * cos + x * lean_x, -half_y * sin + x * lean_y, x],
        [half_x * (sin + shear) + y * lean_x, half_y * cos + y * lean_y, y],
        [lean_x, lean_y, 1],
    ])  # fmt: skip


def _fill(image: np.ndarray, place: np.ndarray, corners: np.ndarray, colour: list[float]) -> None:
    points = cv2.perspectiveTransform(corners[None], place)
    cv2.fillConvexPoly(image, (points * 16).astype(np.int32), colour[:3], cv2.LINE_AA, 4)


def paste(image: np.ndarray, picture: np.ndarray, place: np.ndarray) -> np.ndarray:
    """Lay a print over an image, which comes back as float32."""
    shrink = math.hypot(place[0, 0], place[1, 0]) / HALF
    if shrink < 0.6:
        picture = cv2.blur(picture, (3, 3))
    warped = cv2.warpPerspective(picture, place @ _TO_UNIT, image.shape[1::-1])
    clear = cv2.cvtColor(1 - cv2.extractChannel(warped, 3), cv2.COLOR_GRAY2BGR)
    return image * clear + cv2.cvtColor(warped, cv2.COLOR_BGRA2BGR)


@cache
def _neighbours() -> list[np.ndarray]:
    rng = Random(1)
    return [print_sign(family(rng, 1)[0], rng) for _ in range(200)]


def _wall(ink: str, rng: Random) -> list[float]:
    """A dull colour on which the ink stands out."""
    while True:
        level = rng.uniform(40, 240)
        wall = [level + rng.gauss(0, 14) for _ in range(3)]
        if all(math.dist(wall, sample) > 125 for sample in COLOURS[ink]):
            return wall


def mount(
    image: np.ndarray, design: Design, place: np.ndarray, rng: Random, crowd: float = 0.15
) -> np.ndarray:
    """Put a sign into a scene: on a pole, a wall or a card in a hand. Returns float32 BGR.

    `crowd` is the chance of a second sign above or below it.
    """
    behind = image.astype(np.uint8)
    choice = rng.random()
    if design.plate == "cut-out" or choice < 0.2:
        paper = shade("white", rng)
        reach = np.array([rng.uniform(1.15, 2.2), rng.uniform(1.15, 2.2)])
        if design.plate == "cut-out" and (choice < 0.5 or design.ink == "white"):
            paper, reach = _wall(design.ink, rng), reach + 1
        _fill(behind, place, _SQUARE * reach, paper)
        if rng.random() < 0.5:
            skin = [value * math.exp(2 * choice % 0.9 - 0.6) for value in (120, 145, 195)]
            side, height = rng.choice([-1, 1]), rng.uniform(-1, 1)
            _fill(behind, place, _SQUARE * (0.5, 0.55) + (side * (reach[0] + 0.5), height), skin)
            _fill(behind, place, _SQUARE * (0.3, 0.13) + (side * reach[0], height), skin)
    elif choice < 0.8:
        pole = _SQUARE * (rng.uniform(0.06, 0.14), 3) + (0, rng.choice([3, 3, 1.8, 0]))
        _fill(behind, place, pole, [rng.uniform(30, 200)] * 3)
    scene = behind.astype(np.float32)
    if design.plate != "cut-out" and rng.random() < crowd:
        beside = np.eye(3)
        beside[1, 2] = rng.choice([-1, 1]) * rng.uniform(2.05, 2.3)
        scene = paste(scene, rng.choice(_neighbours()), place @ beside)
    picture = print_sign(design, rng)
    if design.plate != "cut-out" and choice >= 0.2:  # outdoors a sign is lit apart from its ground
        contrast = math.exp(min(max(rng.gauss(0, 0.6), -1.1), 0.9))
        if contrast < 1:
            picture = cv2.transform(picture, np.diag([contrast, contrast, contrast, 1]))
        else:
            scene *= 1 / contrast
    return paste(scene, picture, place)


def blemish(scene: np.ndarray, place: np.ndarray, rng: Random) -> np.ndarray:
    """Perhaps add stickers, twigs, dappled shade or a reflection."""
    if rng.random() < 0.2:
        for _ in range(rng.randint(1, 3)):
            spot = _SQUARE * (rng.uniform(0.03, 0.18), rng.uniform(0.03, 0.15))
            if rng.random() < 0.25:
                spot = _SQUARE @ np.array([[0.02, 0], [rng.gauss(0, 0.7), 1]])
            level = float(scene.max()) * rng.random()
            colour = [level * rng.uniform(0.7, 1) for _ in range(3)]
            _fill(
                scene, place, np.add(spot, (rng.uniform(-0.9, 0.9), rng.uniform(-0.9, 0.9))), colour
            )
    if rng.random() < 0.25:
        pattern = cv2.blur(surroundings(rng, len(scene), rng.uniform(1.5, 5)), (5, 5))
        pattern = cv2.cvtColor(cv2.extractChannel(pattern, 1), cv2.COLOR_GRAY2BGR).astype(
            np.float32
        )
        strength = rng.uniform(0.2, 0.75)
        if rng.random() < 0.7:
            return scene * (pattern * (strength / 200) + (1 - strength))
        return scene + pattern * (strength * float(scene.mean()) / 200)
    return scene


@cache
def _grain() -> np.ndarray:
    noise = np.random.default_rng(0).standard_normal((512, 512, 4), np.float32)
    return noise[..., :3] * 0.6 + noise[..., 3:] * 0.8


def _smear(scene: np.ndarray, rng: Random, length: float) -> np.ndarray:
    kernel, heading = np.zeros((9, 9), np.uint8), rng.uniform(0, math.pi)
    dx, dy = round(8 * length * math.cos(heading)), round(8 * length * math.sin(heading))
    cv2.line(kernel, (64 - dx, 64 - dy), (64 + dx, 64 + dy), 255, 1, cv2.LINE_8, 4)
    return cv2.filter2D(scene, -1, kernel / np.float32(kernel.sum()))


def expose(scene: np.ndarray, rng: Random, detail: float, grey: bool) -> np.ndarray:
    """Photograph a square float32 scene with `detail` sensor pixels to each of its own; uint8."""
    side = len(scene)
    ramp = np.array([rng.gauss(1, 0.13) for _ in range(4)], np.float32).reshape(2, 2)
    scene = scene * cv2.cvtColor(cv2.resize(ramp, (side, side)), cv2.COLOR_GRAY2BGR)
    glow = rng.random() < 0.4  # lenses blur light, not pixel values, so bright parts spread
    if glow:
        scene = scene * scene
    if rng.random() < 0.2:
        scene = _smear(scene, rng, rng.uniform(1.5, side / 7 if side < 64 else 3))
    sensor = max(round(side * min(detail, 1)), 8)
    scene = cv2.GaussianBlur(scene, (0, 0), rng.uniform(0.3, 0.65) / min(detail, 1.2))
    scene = cv2.resize(scene, (sensor, sensor))
    if glow:
        scene = cv2.sqrt(np.abs(scene))

    choice = rng.random()
    gain = (
        rng.uniform(0.7, 1.3)
        if choice < 0.55
        else math.exp(rng.uniform(-2, -0.3) if choice < 0.87 else rng.uniform(0.25, 0.75))
    )
    saturation = 0 if grey else rng.uniform(0.45, 1.2)
    cast = (
        np.ones(3)
        if grey
        else np.exp(rng.gauss(0, 0.12) * np.array([1, 0, -1]) + (0, rng.gauss(0, 0.04), 0))
    )
    mix = (saturation * np.eye(3) + (1 - saturation) * _GREY) * cast[:, None] * gain
    haze = rng.uniform(0, 14) if rng.random() < 0.85 else rng.uniform(20, 110)
    scene = cv2.transform(scene, np.column_stack([mix * (1 - haze / 200), haze * cast]))
    x, y = rng.randrange(512 - sensor), rng.randrange(512 - sensor)
    grain = _grain()[y : y + sensor, x : x + sensor]
    photo: Any = cv2.addWeighted(
        scene, 1, grain, rng.uniform(0.3, 1 + 4 * min(gain, 1)), 0, dtype=cv2.CV_8U
    )
    if rng.random() < 0.2:
        photo = cv2.addWeighted(photo, 1.8, cv2.GaussianBlur(photo, (5, 5), 1), -0.8, 0)
    if rng.random() < 0.2:
        quality = [cv2.IMWRITE_JPEG_QUALITY, rng.randint(60, 95)]
        photo = cv2.imdecode(cv2.imencode(".jpg", photo, quality)[1], cv2.IMREAD_COLOR)
    if grey:
        photo = cv2.cvtColor(cv2.cvtColor(photo, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    return cv2.resize(photo, (side, side))
