"""The codes and fields that programs exchange. `wording` turns them into sentences for people."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum

from msoinn_ros.errors import MsoinnError


class Code(str, Enum):
    """A code equals its text, and prints as that."""

    def __str__(self) -> str:
        return self.value


class Mode(Code):
    RECALL = "recall"
    TEACH = "teach"
    OBSERVE = "observe"
    RECORD = "record"


class Motion(Code):
    OFF = "off"
    ON = "on"
    MOVING = "moving"
    STOPPING = "stopping"


class Kind(Code):
    SHOWN = "shown"
    RECOGNISED = "recognised"
    UNKNOWN = "unknown"
    CONTESTED = "contested"
    GONE = "gone"
    LEARNT = "learnt"
    CHANGED = "changed"
    MOVE_STARTED = "move_started"
    ARRIVED = "arrived"
    STOPPED = "stopped"
    REFUSED = "refused"


class Reason(Code):
    """docs/events.md says which kinds of event have each."""

    # How a thing came into view, and how it left.
    ARRIVED = "arrived"
    ALREADY_THERE = "already_there"
    LEFT = "left"
    REPLACED = "replaced"
    # What an input recalls, or why nothing.
    RECOGNISED = "recognised"
    NOTHING_SEEN = "nothing_seen"
    NOTHING_TAUGHT = "nothing_taught"
    TOO_FAR = "too_far"
    IGNORED = "ignored"
    AMBIGUOUS = "ambiguous"
    OUT_OF_DATE = "out_of_date"
    # What teaching is waiting for.
    NO_INPUT = "no_input"
    DONE = "done"
    UNPROVEN = "unproven"
    UNSTEADY = "unsteady"
    TAUGHT_OTHERWISE = "taught_otherwise"
    CLOCKS_OFFSET = "clocks_offset"
    STAMPS_BEHIND = "stamps_behind"
    EVERY_INPUT = "every_input"
    NO_ROUTINE = "no_routine"
    RECORDING = "recording"
    # Changes of the memory.
    LESSON = "lesson"
    RETAUGHT = "retaught"
    OBSERVED = "observed"
    RECORDED = "recorded"
    NOT_RECORDED = "not_recorded"
    WITHDRAWN = "withdrawn"
    LOOK_ALIKE = "look_alike"
    RENAMED = "renamed"
    DELETED = "deleted"
    ADOPTED = "adopted"
    EDITED = "edited"
    UNDONE = "undone"
    IMPORTED = "imported"
    CONFLICT = "conflict"
    REDESCRIBED = "redescribed"
    NOT_SAVED = "not_saved"
    # Why the arm stopped, or did not move.
    ASKED = "asked"
    SHUTDOWN = "shutdown"
    UNATTENDED = "unattended"
    MOTION_OFF = "motion_off"
    MODE = "mode"
    PAPER = "paper"
    ASSOCIATOR_SILENT = "associator_silent"
    NO_CONTROLLER = "no_controller"
    NO_LIMITS = "no_limits"
    DESCRIPTION_CHANGED = "description_changed"
    JOINTS_MISSING = "joints_missing"
    JOINTS_SILENT = "joints_silent"
    JOINTS_DOUBTED = "joints_doubted"
    STALE = "stale"
    OUTSIDE_LIMITS = "outside_limits"
    TOO_LONG = "too_long"
    NOT_AT_REST = "not_at_rest"
    STRAYED = "strayed"
    NOT_FOLLOWING = "not_following"
    IN_ROUTINE = "in_routine"
    GRIPPER = "gripper"
    NO_MODEL = "no_model"
    COLLISION = "collision"
    OFF_MAP = "off_map"


@dataclass(frozen=True)
class Event:
    """Something that has happened, to the entry `id` if one is known."""

    kind: Kind
    reason: Reason
    stamp: int = 0  # ns; that of the input behind it, or else the node's time
    id: int | None = None
    name: str = ""
    modality: str = ""
    pose: Mapping[str, float] = field(default_factory=dict)  # that the entry leads to; rad or m
    other_id: int | None = None  # a partner, a look-alike, or the entry that was adopted
    other_name: str = ""
    detail: str = ""  # for people only
    steps: int = 0  # of the entry; `pose` is the first


@dataclass(frozen=True)
class Status:
    """What is happening with one input, or why nothing is."""

    reason: Reason
    modality: str = ""  # that the reason is about
    other: str = ""  # the modality that it is paired with
    id: int | None = None
    seconds: float = 0.0
    progress: float = 0.0  # of a lesson that is being held, from 0 to 1


class Refusal(MsoinnError):
    """An error with a code, for an event."""

    def __init__(self, reason: Reason, words: str) -> None:
        super().__init__(words)
        self.reason = reason
