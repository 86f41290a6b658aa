"""Framed, round and glossy things that are not signs: clocks, pages, windows, cups and lamps."""

import math
from random import Random

import cv2
import numpy as np

from training import photos
from training.clutter import dull_colour, surroundings
from training.prints import HALF, SIDE, shade

_ROWS, _COLUMNS = (np.mgrid[:SIDE, :SIDE].astype(np.float32) - (SIDE - 1) / 2) / HALF


def _outline(rng: Random) -> np.ndarray:
    """Return a map that grows from 0 in the middle to 1 at the thing's edge."""
    if rng.random() < 0.4:
        return np.hypot(_COLUMNS, _ROWS * rng.choice([1, rng.uniform(1, 1.6)]))
    power = rng.choice([3, 6, 20, 20])
    across = (_COLUMNS + rng.gauss(0, 0.08) * _ROWS) * (1 - rng.choice([0, 0, 0.25]) * _ROWS)
    down = _ROWS + rng.gauss(0, 0.12) * _COLUMNS
    return (np.abs(across) ** power + np.abs(down) ** power) ** (1 / power)


def _surface(rng: Random) -> np.ndarray:
    """Return (SIDE, SIDE, 3) of something curved, reflecting or rough; never flat like print."""
    colour = np.array(dull_colour(rng) if rng.random() < 0.85 else (40, 50, 190), np.float32)
    seen = surroundings(rng, SIDE, math.exp(rng.uniform(-1, 1))).astype(np.float32)
    share = rng.choice([0.1, 0.3, 0.6, 1])
    shading = np.exp(rng.gauss(0, 0.35) * _ROWS + rng.gauss(0, 0.35) * _COLUMNS)
    return (seen * share * rng.uniform(0.3, 1) + colour * (1 - share)) * shading[..., None]


def _dial(rng: Random) -> np.ndarray:
    """A clock or a gauge, as (SIDE, SIDE, 3)."""
    face, ink = shade("white", rng)[:3], shade("black", rng)[:3]
    if rng.random() < 0.15:
        face, ink = ink, face
    rim = rng.choice([ink, ink, list(dull_colour(rng))])
    picture, inner = np.full((2 * SIDE, 2 * SIDE, 3), rim, np.uint8), rng.uniform(0.8, 0.97)

    def at(turn: float, radius: float) -> tuple[int, int]:
        reach, angle = 2 * HALF * inner * radius, 2 * math.pi * turn
        return round(SIDE + reach * math.sin(angle)), round(SIDE - reach * math.cos(angle))

    cv2.circle(picture, at(0, 0), round(2 * HALF * inner), face, -1)
    marks, numbered = rng.choice([0, 4, 12, 12, 12, 12, 30]), rng.random() < 0.35
    start, width = rng.uniform(0.7, 0.87), rng.randint(1, 4)
    for mark in range(1, marks + 1):
        if numbered and marks <= 12:
            x, y = at(mark / marks, 0.78)
            cv2.putText(picture, str(mark * 12 // marks), (x - 5, y + 5), 0, 0.45, ink, 1)
        else:
            cv2.line(picture, at(mark / marks, start), at(mark / marks, 0.93), ink, width)
    for length in (0.5, 0.75, 0.8)[: rng.choice([2, 2, 3])]:
        colour, width = (ink, rng.randint(2, 5)) if length < 0.8 else ([30, 30, 200], 1)
        cv2.line(picture, at(0, 0), at(rng.random(), length), colour, width)
    return cv2.resize(picture, (SIDE, SIDE), interpolation=cv2.INTER_AREA)


def _page(rng: Random) -> np.ndarray:
    """Small print on paper or a screen, or the keys of a keyboard, as (SIDE, SIDE, 3)."""
    paper = rng.choice([shade("white", rng)[:3], list(dull_colour(rng))])
    picture, ink = np.full((SIDE, SIDE, 3), paper, np.uint8), dull_colour(rng)
    pitch, left = rng.randint(3, 7), rng.randint(8, 14)
    for y in range(left, SIDE - left, pitch):
        x, end = left, rng.choice([SIDE - left, rng.randint(left, SIDE - left)])
        while x < end - 4:
            word = rng.randint(2, 7)
            cv2.rectangle(picture, (x, y, word, pitch // 2), ink, -1)
            x += word + 1
    return picture


def _fitting(rng: Random) -> tuple[np.ndarray, np.ndarray]:
    """Return the outline and picture of nested surfaces, perhaps with bars across them."""
    outline, picture, edge = _outline(rng), _surface(rng), 1.0
    for _ in range(rng.choice([0, 1, 1, 2, 3])):
        edge -= rng.uniform(0.05, 0.25)
        inner = np.roll(outline, (round(rng.gauss(0, 2)), round(rng.gauss(0, 2))), (0, 1)) < edge
        picture = np.where(inner[..., None], _surface(rng), picture)
    if rng.random() < 0.35:
        bars = dull_colour(rng)
        for axis in (_ROWS, _COLUMNS):
            for _ in range(rng.randint(0, 2)):
                picture[np.abs(axis - rng.uniform(-0.5, 0.5)) < rng.uniform(0.02, 0.08)] = bars
    return outline, picture


def impostor(rng: Random) -> np.ndarray:
    """Return a picture laid out like the print of a sign."""
    if rng.random() < 0.25:
        thing = cv2.cvtColor(rng.choice(photos.things()), cv2.COLOR_RGBA2mRGBA)
        thing = cv2.resize(thing, (2 * HALF, 2 * HALF), interpolation=cv2.INTER_AREA)
        return np.pad(thing, [[SIDE // 2 - HALF] * 2] * 2 + [[0, 0]])
    kind = rng.random()
    if kind < 0.18:
        outline, picture = np.hypot(_ROWS, _COLUMNS), _dial(rng).astype(np.float32)
    elif kind < 0.26:
        outline, picture = np.maximum(abs(_ROWS), abs(_COLUMNS)), _page(rng).astype(np.float32)
    else:
        outline, picture = _fitting(rng)
    if rng.random() < 0.3:
        spot = np.hypot(_ROWS - rng.gauss(0, 0.4), _COLUMNS - rng.gauss(0, 0.4))
        picture += 200 * np.exp(-((spot / rng.uniform(0.08, 0.4)) ** 2))[..., None]
    alpha = np.clip((1 - outline) * HALF + 0.5, 0, 1)
    return (
        np.dstack([np.clip(picture, 0, 255), np.full_like(alpha, 255)]) * alpha[..., None]
    ).astype(np.uint8)
