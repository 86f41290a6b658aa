"""A sign as a flat, textured cut-out in the world."""

from pathlib import Path
from xml.etree.ElementTree import Element

import cv2
import numpy as np

from msoinn_ros.simulation.sdf import Shape, Vector, add, add_visual
from msoinn_ros.vision.signs import draw_sign

_TEXTURE_SIDE = 256  # pixels


def add_card(link: Element, sign: str, side: float, at: Vector, folder: Path) -> None:
    """Add a sign that is `side` metres wide and faces along -x. Its files go into `folder`."""
    picture = draw_sign(sign, _TEXTURE_SIDE)
    texture, mesh = folder / f"{sign}.png", folder / f"{sign}.obj"
    texture.write_bytes(cv2.imencode(".png", picture[..., :3])[1].tobytes())
    mesh.write_text(_cut_out(picture[..., 3]))
    face = add_visual(link, Shape({"mesh": {"uri": mesh, "scale": (side,) * 3}}, at, (1, 1, 1)))
    add(face[-1], "pbr", {"metal": {"albedo_map": texture, "metalness": 0, "roughness": 1}})


def _cut_out(alpha: np.ndarray) -> str:
    """Return the convex outline of a picture as a Wavefront mesh of side 1."""
    hull = cv2.convexHull(cv2.findNonZero((alpha > 127).astype(np.uint8)), clockwise=True)
    corners = (hull[:, 0] + 0.5) / len(alpha)
    lines = ["o sign", "vn -1 0 0"]
    for right, down in corners:
        lines += [f"v 0 {0.5 - right} {0.5 - down}", f"vt {right} {1 - down}"]
    lines += [f"f 1/1/1 {n}/{n}/1 {n + 1}/{n + 1}/1" for n in range(2, len(corners))]
    return "\n".join(lines) + "\n"
