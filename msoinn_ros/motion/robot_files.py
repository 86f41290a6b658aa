"""Read a URDF and an SRDF, and find the files that they name."""

import math
import os
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from msoinn_ros.events import Reason, Refusal


def no_model(cause: str, remedy: str) -> Refusal:
    return Refusal(
        Reason.NO_MODEL,
        f"{cause}: {remedy}, or set arm_commander.check_collisions to false to move unchecked",
    )


def choose_description(urdfs: Sequence[str], names: Collection[str]) -> Element | None:
    """Return the URDF with most of these joints, in a tie the latest; None if none has any."""
    best, most = None, 1
    for urdf in urdfs:
        try:
            robot = _parse(urdf)
        except expat.ExpatError as error:
            if any(f'"{name}"' in urdf for name in names):
                raise no_model(f"the arm's URDF is not XML ({error})", "correct it") from None
            continue
        count = sum(joint.get("name") in names for joint in robot.findall("joint"))
        if count >= most:
            best, most = robot, count
    return best


def read_numbers(element: Element | None, attribute: str, default: str) -> list[float]:
    """Return the numbers of an attribute, which must be as many as `default` has."""
    text = default if element is None else element.get(attribute, default)
    numbers = [float(word) for word in text.split()]
    if len(numbers) != len(default.split()) or not all(map(math.isfinite, numbers)):
        raise ValueError(f"{attribute} is {text!r}")
    return numbers


def leader_of(name: str, joints: Mapping[str, Element]) -> tuple[str, float, float]:
    """Return the joint that this one follows, or itself, with the multiplier and the offset."""
    gain, offset = 1.0, 0.0
    for _ in joints:
        if (mimic := joints[name].find("mimic")) is None:
            return name, gain, offset
        offset += gain * float(mimic.get("offset", 0))
        gain *= float(mimic.get("multiplier", 1))
        name = mimic.attrib["joint"]
    raise ValueError(f"{name} mimics itself")


def find_file(address: str, folders: Sequence[str]) -> Path | None:
    """Return the file at a path, or at a file:// or package:// address, if there is one."""
    roots = [Path(folder).expanduser() for folder in folders]
    scheme, _, rest = address.rpartition("://")
    if scheme in ("package", "model"):
        roots += [prefix / "share" for prefix in _search_path("AMENT_PREFIX_PATH")]
        roots += _search_path("ROS_PACKAGE_PATH")
        package, _, inside = rest.partition("/")
        paths = [root / (inside if root.name == package else rest) for root in roots]
        paths += [root / rest for root in roots]
    else:
        paths = [root / Path(rest).expanduser() for root in (*roots, Path())]
    return next((path for path in paths if path.is_file()), None)


def read_disabled_pairs(
    address: str, folders: Sequence[str], links: Collection[str]
) -> set[frozenset[str]]:
    """Return the pairs of `links` that an SRDF says need no check."""
    remedy = "correct arm_commander.srdf"
    if (path := find_file(address, folders)) is None:
        raise no_model(f"the SRDF {address} was not found", remedy)
    try:
        robot = _parse(path.read_text(encoding="utf-8"))
        disabled, enabled = (
            {frozenset((e.attrib["link1"], e.attrib["link2"])) for e in robot.findall(tag)}
            for tag in ("disable_collisions", "enable_collisions")
        )
        loose = [e.attrib["link"] for e in robot.findall("disable_default_collisions")]
    except (OSError, ValueError, expat.ExpatError) as error:
        raise no_model(f"the SRDF {path} cannot be read ({error})", remedy) from None
    except KeyError as error:
        raise no_model(f"the SRDF {path} has an element without {error}", remedy) from None
    pairs = disabled | ({frozenset((a, b)) for a in loose for b in links} - enabled)
    if not any(pair.issubset(links) for pair in pairs):
        raise no_model(
            f"the SRDF {path} disables no pair of this robot's links",
            f"{remedy} (a xacro file must be expanded first)",
        )
    return pairs


def _search_path(variable: str) -> list[Path]:
    return [Path(folder) for folder in os.environ.get(variable, "").split(os.pathsep) if folder]


def _parse(text: str) -> Element:
    # Like ROS's own parser, this one knows nothing of XML namespaces.
    parser, tree = expat.ParserCreate(), TreeBuilder()
    parser.StartElementHandler, parser.EndElementHandler = tree.start, tree.end
    parser.Parse(text.lstrip("\ufeff \t\r\n"), True)
    return tree.close()
