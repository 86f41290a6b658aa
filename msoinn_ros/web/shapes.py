"""A URDF's shapes as triangles: (n, 3, 3) corners in metres, few enough for a browser to draw."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element

import numpy as np

from msoinn_ros.motion.robot_files import find_file, read_numbers

_SIDES = 36  # of all that is round
_MOST_TRIANGLES = 3000  # of one mesh


def triangles_of(geometry: Element, mesh_folders: Sequence[str]) -> np.ndarray:
    """Raise `ValueError` with the cause if a shape cannot be drawn."""
    if geometry.tag == "mesh":
        return _simplified(*_read_mesh(geometry, mesh_folders))
    if geometry.tag == "box":
        return box(*read_numbers(geometry, "size", "0 0 0"))
    (radius,), (length,) = (read_numbers(geometry, key, "0") for key in ("radius", "length"))
    if geometry.tag == "cylinder":
        return cylinder(radius, length)
    if geometry.tag not in ("sphere", "capsule"):
        raise ValueError(f"{geometry.tag} is no known shape")
    angles = np.linspace(-np.pi / 2, np.pi / 2, _SIDES // 2)
    heights = radius * np.sin(angles) + np.sign(angles) * length / 2
    return _turned(radius * np.cos(angles), heights, _SIDES)


def box(*size: float) -> np.ndarray:
    square = _turned(np.array([0, 1, 1, 0]), np.array([-1, -1, 1, 1]), sides=4)
    return np.sign(square) * size / 2


def cylinder(radius: float, length: float) -> np.ndarray:
    return _turned(radius * np.array([0, 1, 1, 0]), length * np.array([-1, -1, 1, 1]) / 2, _SIDES)


def _turned(radii: np.ndarray, heights: np.ndarray, sides: int) -> np.ndarray:
    """Turn an outline about the z axis."""
    angles = (np.arange(sides + 1) + 0.5) * 2 * np.pi / sides
    x, y = np.outer(radii, np.cos(angles)), np.outer(radii, np.sin(angles))
    grid = np.stack([x, y, np.broadcast_to(heights[:, np.newaxis], x.shape)], axis=2)
    a, b, c, d = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
    halves = np.stack([a, b, c], axis=2)[radii[:-1] > 0], np.stack([a, c, d], axis=2)[radii[1:] > 0]
    return np.concatenate(halves).reshape(-1, 3, 3)


def _read_mesh(geometry: Element, folders: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    address = geometry.get("filename", "")
    if (path := find_file(address, folders)) is None:
        raise ValueError(f"the mesh {address} was not found; see arm_commander.mesh_folders")
    try:
        from msoinn_ros.motion.solids import load_mesh
    except ImportError:
        raise ValueError("reading meshes needs pinocchio and coal") from None
    mesh = load_mesh(path, read_numbers(geometry, "scale", "1 1 1"))
    faces = [[face[0], face[1], face[2]] for face in map(mesh.tri_indices, range(mesh.num_tris))]
    return np.array(mesh.vertices()), np.array(faces)


def _simplified(points: np.ndarray, faces: np.ndarray) -> np.ndarray:
    """Merge the corners in each cell of a grid, which is made coarser until few faces are left."""
    triangles, cell = points[faces], np.ptp(points, axis=0).max() / 150 or 1
    while len(triangles) > _MOST_TRIANGLES:
        cells = np.unique(np.floor(points / cell) @ [1, 1e3, 1e6], return_inverse=True)[1]
        sums = np.stack([np.bincount(cells, axis) for axis in points.T], axis=1)
        points, faces = sums / np.bincount(cells)[:, np.newaxis], np.sort(cells[faces], axis=1)
        faces = np.unique(faces[np.diff(faces, axis=1).all(axis=1)], axis=0)
        triangles, cell = points[faces], 1.3 * cell
    return triangles
