"""Surroundings without a sign: pieces of photos, and drawn foliage, facades and rooms."""

import math
from functools import cache
from random import Random

import cv2
import numpy as np

from training import photos

SIDE = 256  # pixels
Colour = tuple[float, ...]


def dull_colour(rng: Random) -> Colour:
    """Mostly dull, as the world is."""
    grey, vividness = rng.uniform(10, 245), rng.choice([8, 8, 20, 20, 45, 110])
    return tuple(min(max(grey + rng.gauss(0, vividness), 0), 255) for _ in range(3))


def _near(colour: Colour, rng: Random, spread: float) -> Colour:
    gain = math.exp(rng.gauss(0, spread))
    return tuple(value * gain * rng.uniform(0.92, 1.08) for value in colour)


def _point(rng: Random, around: tuple[float, float], reach: float) -> tuple[int, int]:
    return round(around[0] + rng.uniform(-reach, reach)), round(
        around[1] + rng.uniform(-reach, reach)
    )


def _blot(image: np.ndarray, rng: Random, at: tuple[int, int], size: float, colour: Colour) -> None:
    kind = rng.random()
    if kind < 0.35:
        axes = (round(size * rng.uniform(0.3, 1)), round(size * rng.uniform(0.3, 1)))
        cv2.ellipse(image, at, axes, rng.uniform(0, 180), 0, 360, colour, -1, cv2.LINE_AA)
    elif kind < 0.65:
        cv2.rectangle(image, _point(rng, at, size * 1.5), _point(rng, at, size * 1.5), colour, -1)
    else:
        corners = np.array(
            [_point(rng, at, size * 1.4) for _ in range(rng.randint(3, 6))], np.int32
        )
        cv2.fillPoly(image, [corners], colour, cv2.LINE_AA)


def _leaves(image: np.ndarray, rng: Random, at: tuple[int, int], size: float) -> None:
    colour = rng.choice([dull_colour(rng), (30, 80, 55), (35, 110, 150), (25, 30, 30)])
    for _ in range(round(size * 3)):
        spot = (round(rng.gauss(at[0], size / 2)), round(rng.gauss(at[1], size / 2)))
        _blot(image, rng, spot, 1.2 / (rng.random() + 0.15), _near(colour, rng, 0.5))


def _mass(image: np.ndarray, rng: Random, at: tuple[int, int], size: float) -> None:
    """Something ragged or soft: a tree's crown, a bush, a cloud, a stain or the glow of a lamp."""
    noise = np.random.default_rng(rng.getrandbits(32))
    side, kind = round(3 * size), rng.random()
    rows, columns = np.mgrid[-1 : 1 : side * 1j, -1 : 1 : side * 1j].astype(np.float32)
    density = 1 - 1.7 * np.hypot(rows, columns * rng.uniform(1, 1.8))
    if kind < 0.15:
        colour, softness = rng.choice([(255, 255, 255), (90, 200, 255), (60, 60, 255)]), 0.7
        paint: np.ndarray = np.full((side, side, 3), colour, np.float32)
    else:
        roughness = (0.15, 0.12, rng.uniform(0, 0.35) if kind > 0.4 else 0.02)
        for cells, strength in zip((5, 12, side * 2 // 3), roughness, strict=True):
            density += strength * _cloud(noise, cells, side)
        softness = rng.uniform(0.03, 0.3) if kind > 0.4 else rng.uniform(0.3, 1)
        base = rng.choice([dull_colour(rng), (30, 70, 50), (35, 100, 140), (40, 40, 40)])
        texture = sum(_cloud(noise, cells, side) for cells in (8, side // 2)) * roughness[2]
        paint = np.exp(texture)[..., None] * base
    cover = np.clip(density / softness, 0, 1)[..., None]
    left, top = at[0] - side // 2, at[1] - side // 2
    target = image[max(top, 0) : top + side, max(left, 0) : left + side]
    part = np.s_[max(-top, 0) :, max(-left, 0) :]
    cover, paint = (layer[part][: target.shape[0], : target.shape[1]] for layer in (cover, paint))
    target[:] = np.clip(target * (1 - cover) + paint * cover, 0, 255)


def _house(image: np.ndarray, rng: Random, at: tuple[int, int], size: float) -> None:
    pitch, peak, wall = rng.uniform(0.4, 1.4), rng.uniform(-0.3, 0.3), dull_colour(rng)
    outline = np.array([(-1, 2), (-1, 0), (peak, -pitch), (1, 0), (1, 2)]) * size * 0.7 + at
    cv2.fillPoly(image, [outline.astype(np.int32)], wall, cv2.LINE_AA)
    eaves = [outline[1:4].astype(np.int32)]
    cv2.polylines(image, eaves, False, dull_colour(rng), rng.randint(1, 3), cv2.LINE_AA)
    for _ in range(rng.randint(0, 5)):
        x, y = _point(rng, (at[0], at[1] + size * 0.3), size * 0.45)
        cv2.rectangle(
            image, (x, y, round(size / 7) + 1, round(size / 4) + 1), _near(wall, rng, 1), -1
        )


def _branches(image: np.ndarray, rng: Random, at: tuple[int, int], size: float) -> None:
    colour = _near((45, 50, 55), rng, 0.6)
    twigs: list[tuple[float, ...]] = [(at[0], at[1] + size, rng.gauss(0, 0.2), size * 0.7)]
    for x, y, heading, length in twigs:
        end = (x + length * math.sin(heading), y - length * math.cos(heading))
        width = max(round(length / 12), 1)
        cv2.line(
            image, (round(x), round(y)), (round(end[0]), round(end[1])), colour, width, cv2.LINE_AA
        )
        if length > 7:
            twigs += [
                (*end, rng.gauss(heading, 0.6), length * rng.uniform(0.5, 0.8)) for _ in range(2)
            ]


def _grid(image: np.ndarray, rng: Random, at: tuple[int, int], size: float) -> None:
    """Windows, tiles, shelves or keys."""
    reach, wall, pane, frame = round(size), dull_colour(rng), dull_colour(rng), dull_colour(rng)
    cv2.rectangle(image, (at[0] - reach, at[1] - reach), (at[0] + reach, at[1] + reach), wall, -1)
    step_x, step_y, share = rng.randint(5, 40), rng.randint(8, 40), rng.uniform(0.45, 0.95)
    framed, barred = rng.random() < 0.5, rng.random() < 0.4
    for x in range(at[0] - reach + 2, at[0] + reach - step_x // 2, step_x):
        for y in range(at[1] - reach + 2, at[1] + reach - step_y // 2, step_y):
            far = (x + round(step_x * share), y + round(step_y * share))
            cv2.rectangle(image, (x, y), far, _near(pane, rng, 0.3), -1)
            if framed:
                cv2.rectangle(image, (x, y), far, frame, 1)
            if barred:
                cv2.rectangle(image, (x, y), ((x + far[0]) // 2, far[1]), frame, 1)


def _lines(image: np.ndarray, rng: Random, at: tuple[int, int], size: float) -> None:
    """Poles, rails, cables and kerbs."""
    heading = rng.choice([0, 0, math.pi / 2, rng.uniform(0, math.pi)])
    colour, width, gap = dull_colour(rng), rng.choice([1, 1, 2, 3, 6]), rng.randint(4, 14)
    for index in range(rng.choice([1, 1, 2, 6])):
        x, y = at[0] + index * gap * math.cos(heading), at[1] - index * gap * math.sin(heading)
        dx, dy = size * math.sin(heading), size * math.cos(heading)
        ends = (round(x - dx), round(y - dy)), (round(x + dx), round(y + dy))
        cv2.line(image, *ends, colour, width, cv2.LINE_AA)


def _decoy(image: np.ndarray, rng: Random, at: tuple[int, int], size: float) -> None:
    """Draw a compact thing that is no sign: a wheel, a face, a vehicle, a window or a heap."""
    kind, (x, y), reach, colour = rng.random(), at, max(round(size), 3), dull_colour(rng)
    if kind < 0.12:
        cv2.circle(image, at, reach, _near((30, 30, 30), rng, 0.4), -1, cv2.LINE_AA)
        cv2.circle(image, at, round(reach * rng.uniform(0.4, 0.7)), _near((110,) * 3, rng, 0.4), -1)
    elif kind < 0.27:
        hair, skin = _near((30, 40, 55), rng, 0.6), _near((115, 140, 190), rng, 0.3)
        cv2.ellipse(image, (x, y + 3 * reach), (2 * reach, 2 * reach), 0, 0, 360, colour, -1)
        cv2.ellipse(image, (x, y - reach // 4), (reach * 7 // 8, reach), 0, 0, 360, hair, -1)
        cv2.ellipse(image, at, (reach * 3 // 4, reach), 0, -50, 230, skin, -1, cv2.LINE_AA)
        for dx, dy in ((-0.3, -0.15), (0.3, -0.15), (0, 0.5)):
            spot = (round(x + dx * reach), round(y + dy * reach))
            cv2.ellipse(image, spot, (reach // 6, reach // 12), 0, 0, 360, hair, -1, cv2.LINE_AA)
    elif kind < 0.47:
        body = np.array([(-1, 0.7), (-1, -0.1), (-0.7, -0.8), (0.7, -0.8), (1, -0.1), (1, 0.7)])
        cv2.fillPoly(image, [(body * reach + at).astype(np.int32)], colour, cv2.LINE_AA)
        dark, lamp = _near((35, 30, 30), rng, 0.6), rng.choice([(40, 40, 220), (240, 240, 240)])
        for left, top, right, bottom, part in (
            (-0.65, -0.65, 0.65, -0.15, dark), (-1, 0.6, 1, 0.9, dark), (-0.95, 0, -0.6, 0.2, lamp),
            (0.6, 0, 0.95, 0.2, lamp), (-0.25, 0.2, 0.25, 0.35, (210, 210, 210)),
        ):  # fmt: skip
            near, far = (np.array([(left, top), (right, bottom)]) * reach + at).astype(int).tolist()
            cv2.rectangle(image, near, far, part, -1)
    elif kind < 0.65:
        half, frame = round(reach * rng.uniform(0.5, 1.3)), dull_colour(rng)
        cv2.rectangle(image, (x - half, y - reach), (x + half, y + reach), colour, -1)
        for _ in range(rng.randint(0, 3)):
            corner = (rng.choice([x + half, x]), rng.choice([y + reach, y - reach // 3]))
            cv2.rectangle(image, (x - half, y - reach), corner, frame, rng.randint(1, 2))
    else:
        for _ in range(rng.randint(3, 9)):
            _blot(
                image,
                rng,
                _point(rng, at, size * 0.7),
                size * rng.uniform(0.2, 0.8),
                dull_colour(rng),
            )


def _cloud(noise: np.random.Generator, cells: int, side: int = SIDE) -> np.ndarray:
    coarse = noise.standard_normal((cells, cells), np.float32)
    return cv2.resize(coarse, (side, side), interpolation=cv2.INTER_CUBIC)


def _drawn_scene(rng: Random) -> np.ndarray:
    sky = rng.choice([(250, 245, 240), (240, 205, 170), dull_colour(rng), dull_colour(rng)])
    image = np.full((SIDE, SIDE, 3), sky, np.uint8)
    middle = (SIDE / 2, SIDE / 2)
    for _ in range(rng.randint(0, 5)):
        _blot(image, rng, _point(rng, middle, SIDE / 2), rng.uniform(40, 140), dull_colour(rng))
    things = (_leaves, _mass, _house, _branches, _grid, _lines)
    taste = [rng.random() ** 2 for _ in things]
    busyness = rng.uniform(0.15, 1)
    for _ in range(round(30 * busyness)):
        size = math.exp(rng.uniform(math.log(10), math.log(75)))
        rng.choices(things, taste)[0](image, rng, _point(rng, middle, SIDE / 2), size)
    for _ in range(round(rng.uniform(4, 24) * busyness)):
        _decoy(image, rng, _point(rng, middle, SIDE / 2), rng.uniform(5, 24))
    noise = np.random.default_rng(rng.getrandbits(32))
    light = sum(
        _cloud(noise, cells) * rng.uniform(0, 0.8) / cells**0.5 for cells in (3, 9, 30, 100)
    )
    lit = np.clip(image * np.exp(light)[..., None], 0, 255).astype(np.uint8)
    lean = np.array([[1, rng.gauss(0, 0.05), 0], [rng.gauss(0, 0.15), 1, 0]])
    return cv2.warpAffine(lit, lean, (SIDE, SIDE), borderMode=cv2.BORDER_REFLECT)


def _photo_piece(rng: Random) -> np.ndarray:
    photo = rng.choice(photos.places())
    height, width = photo.shape[:2]
    span = round(min(height, width) * rng.uniform(0.35, 1))
    x, y = rng.randint(0, width - span), rng.randint(0, height - span)
    piece = cv2.resize(
        photo[y : y + span, x : x + span], (SIDE, SIDE), interpolation=cv2.INTER_AREA
    )
    return cv2.cvtColor(piece, cv2.COLOR_BGR2RGB) if rng.random() < 0.15 else piece


def _furnished(image: np.ndarray, rng: Random) -> np.ndarray:
    """Add boxes, such as doors and cupboards, and photos of things."""
    for _ in range(rng.randint(0, 6)):
        near, far = (_point(rng, (SIDE / 2, SIDE / 2), SIDE * 0.6) for _ in range(2))
        cv2.rectangle(image, near, far, dull_colour(rng), rng.choice([-1, -1, 1, 2, 5]))
    for _ in range(rng.randint(3, 14)):
        thing, scale = rng.choice(photos.things()), rng.uniform(0.25, 0.9)
        thing = cv2.resize(thing, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        height, width = thing.shape[:2]
        x, y = rng.randint(0, SIDE - width), rng.randint(0, SIDE - height)
        under, cover = image[y : y + height, x : x + width], thing[..., 3:] / 255
        under[:] = under * (1 - cover) + thing[..., :3] * cover * rng.uniform(0.5, 1)
    return image


def scene(rng: Random) -> np.ndarray:
    """Return a (SIDE, SIDE, 3) uint8 scene."""
    kind = rng.random()
    if kind < 0.4:
        return _drawn_scene(rng)
    if kind < 0.5:
        return _furnished(np.full((SIDE, SIDE, 3), dull_colour(rng), np.uint8), rng)
    return _furnished(_photo_piece(rng), rng) if kind < 0.65 else _photo_piece(rng)


@cache
def _few_scenes() -> list[np.ndarray]:
    rng = Random(0)
    return [scene(rng) for _ in range(100)]


def surroundings(rng: Random, side: int, zoom: float = 1.0) -> np.ndarray:
    """Return a (side, side, 3) uint8 piece of a scene, magnified by `zoom`."""
    span = min(round(side / zoom), SIDE)
    x, y = rng.randint(0, SIDE - span), rng.randint(0, SIDE - span)
    return cv2.resize(rng.choice(_few_scenes())[y : y + span, x : x + span], (side, side))
