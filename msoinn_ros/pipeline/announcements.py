"""How lessons are put into words."""

from msoinn_ros.association.pairing import Lesson
from msoinn_ros.config.associator import AssociatorSettings
from msoinn_ros.layout import POSE

_LEARNT, _REPLACED = "learnt", "re-taught"


def title(modality: str, cluster: int, settings: AssociatorSettings) -> str:
    """Name a cluster as users know it: "sign 3", "pose 0", "wrench 2"."""
    if modality == POSE:
        return f"pose {cluster}"
    return f"{'sign' if settings.cameras == (modality,) else modality} {cluster}"


def announce(lesson: Lesson, clusters: tuple[int, ...], settings: AssociatorSettings) -> str:
    """Say what a lesson taught. Further views of an announced lesson go unsaid."""
    if lesson.continues:
        return ""
    cue, target = (title(*end, settings) for end in zip(lesson.parts, clusters, strict=True))
    words = f"{_REPLACED if lesson.replaces else _LEARNT} {cue} with {target}"
    if lesson.rival is None:
        return words
    rival = title(next(iter(lesson.parts)), lesson.rival, settings)
    return f"{words}; contested: it looks like {rival}, so views between the two recall nothing"


def is_lesson(announcement: str) -> bool:
    return announcement.startswith((_LEARNT, _REPLACED))
