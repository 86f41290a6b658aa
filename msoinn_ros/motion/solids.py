"""The links' collision geometry and the obstacles, as coal's shapes. Needs pinocchio."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

import numpy as np
import pinocchio

from msoinn_ros.arm.collision_settings import Obstacle
from msoinn_ros.motion.kinematics import Kinematics
from msoinn_ros.motion.robot_files import find_file, no_model, read_numbers

try:
    import coal
except ImportError:  # its name before version 3, which pip installs beside NumPy 1
    import hppfcl as coal

_PLANE_SIZE = 40.0  # m; a plane is one face of a cube this large
_FAR_ENOUGH = 0.003  # m; the search among triangles skips those this much farther than asked for
_CORNERS = np.array(list(product((-1.0, 1.0), repeat=3)))


@dataclass(frozen=True, eq=False)
class Solid:
    name: str  # of its link or obstacle
    body: int
    placement: pinocchio.SE3  # on the body
    shape: Any
    hull: Any  # a convex shape around a mesh; otherwise the shape itself
    points: np.ndarray  # (n, 3) in its own frame, whose convex hull holds it
    is_obstacle: bool = False

    @property
    def points_on_body(self) -> np.ndarray:
        return self.points @ self.placement.rotation.T + self.placement.translation


class Gauge:
    """Measures the distance between two solids."""

    def __init__(self, one: Solid, other: Solid) -> None:
        self.one, self.other = one, other
        self._hulls = coal.ComputeDistance(one.hull, other.hull)
        is_convex = one.hull is one.shape and other.hull is other.shape
        self._shapes = None if is_convex else coal.ComputeDistance(one.shape, other.shape)
        self._request, self._result = coal.DistanceRequest(), coal.DistanceResult()
        self._request.enable_signed_distance = False

    def distance(self, bodies: Sequence[pinocchio.SE3], exact_below: float) -> float:
        """Return metres: exact if less than `exact_below`, and otherwise never too many."""
        one = bodies[self.one.body] * self.one.placement
        other = bodies[self.other.body] * self.other.placement
        self._result.clear()
        distance = self._hulls(one, other, self._request, self._result)
        if distance < exact_below and self._shapes:
            self._result.clear()
            self._result.min_distance = exact_below + _FAR_ENOUGH
            return self._shapes(one, other, self._request, self._result)
        return distance


def link_solids(robot: Element, kinematics: Kinematics, folders: Sequence[str]) -> list[Solid]:
    solids = []
    for link in robot.findall("link"):
        name = link.attrib["name"]
        body, mount = kinematics.mount(name)
        for collision in link.findall("collision"):
            origin = collision.find("origin")
            placement = _placement(*(read_numbers(origin, key, "0 0 0") for key in ("xyz", "rpy")))
            for geometry in collision.findall("geometry/*"):
                shapes = _link_shapes(name, geometry, folders)
                solids.append(Solid(name, body, pinocchio.SE3(mount) * placement, *shapes))
    return solids


def obstacle_solid(obstacle: Obstacle) -> Solid:
    values = obstacle.values
    if obstacle.kind == "plane":
        normal = np.array(values["normal"]) / np.linalg.norm(values["normal"])
        rotation = pinocchio.Quaternion.FromTwoVectors(np.array([0.0, 0, 1]), normal).matrix()
        placement = pinocchio.SE3(rotation, normal * (normal @ values["at"] - _PLANE_SIZE / 2))
        shapes = _box(*[_PLANE_SIZE] * 3)
    else:
        placement = _placement(values["at"], values["rpy"])
        is_box = obstacle.kind == "box"
        shapes = (
            _box(*values["size"]) if is_box else _cylinder(*values["radius"], *values["length"])
        )
    return Solid(obstacle.name, 0, placement, *shapes, is_obstacle=True)


def load_mesh(path: Path, scale: Sequence[float]) -> Any:
    """Return a file's triangles as coal's model, or raise `ValueError` with the cause."""
    try:
        mesh = coal.MeshLoader().load(str(path), np.array(scale))
    except (ValueError, RuntimeError) as error:
        raise ValueError(str(error).strip().splitlines()[-1]) from None
    if not mesh.num_tris:
        raise ValueError("it has no triangles")
    return mesh


_Shapes = tuple[Any, Any, np.ndarray]  # a solid's shape, hull and points


def _link_shapes(link: str, geometry: Element, folders: Sequence[str]) -> _Shapes:
    if geometry.tag == "mesh":
        return _mesh(link, geometry, folders)
    if geometry.tag == "box":
        return _box(*_sizes(link, geometry, "size", "0 0 0"))
    if geometry.tag not in ("cylinder", "sphere", "capsule"):
        raise ValueError(f"{link} has geometry of the unknown kind {geometry.tag}")
    radius = _sizes(link, geometry, "radius")[0]
    length = 0.0 if geometry.tag == "sphere" else _sizes(link, geometry, "length")[0]
    if geometry.tag == "cylinder":
        return _cylinder(radius, length)
    shape = coal.Capsule(radius, length) if length else coal.Sphere(radius)
    return shape, shape, _CORNERS * [radius, radius, radius + length / 2]


def _sizes(link: str, geometry: Element, attribute: str, form: str = "0") -> list[float]:
    sizes = read_numbers(geometry, attribute, form)
    if attribute not in geometry.attrib or min(sizes) < 0:
        raise ValueError(f"the {geometry.tag} of {link} has no {attribute}, or a negative one")
    return sizes


def _box(*size: float) -> _Shapes:
    shape = coal.Box(*size)
    return shape, shape, _CORNERS * size / 2


def _cylinder(radius: float, length: float) -> _Shapes:
    shape = coal.Cylinder(radius, length)
    return shape, shape, _CORNERS * [radius, radius, length / 2]


def _mesh(link: str, geometry: Element, folders: Sequence[str]) -> _Shapes:
    address = geometry.attrib["filename"]
    if (path := find_file(address, folders)) is None:
        raise no_model(
            f"the mesh {address} of {link} was not found",
            "source the workspace that has it, add its package's folder to "
            "arm_commander.mesh_folders",
        )
    scale = read_numbers(geometry, "scale", "1 1 1")
    try:
        mesh = load_mesh(path, scale)
    except ValueError as error:
        raise no_model(
            f"the mesh {path} of {link} cannot be read ({error})", "replace the file"
        ) from None
    points = np.array(mesh.vertices())
    return mesh, _hull(mesh, points), points


def _hull(mesh: Any, points: np.ndarray) -> Any:
    """Return the convex hull; for a flat mesh, or where coal has no Qhull, a box."""
    if np.linalg.matrix_rank(points - points[0], tol=1e-5) == 3:
        try:
            mesh.buildConvexHull(False, "Qt")
            return mesh.convex
        except (ValueError, RuntimeError):
            pass
    return coal.Box(*np.maximum(2 * np.abs(points).max(axis=0), 1e-6).tolist())


def _placement(xyz: Sequence[float], rpy: Sequence[float]) -> pinocchio.SE3:
    return pinocchio.SE3(pinocchio.rpy.rpyToMatrix(*rpy), np.array(xyz))
