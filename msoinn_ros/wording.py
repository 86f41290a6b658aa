"""Put events and statuses into words. No program reads these."""

from collections.abc import Iterable, Mapping

from msoinn_ros.events import Event, Kind, Mode, Reason, Status
from msoinn_ros.stamps import USE_ARRIVAL

_JOINERS = "\u200c\u200d"  # which are part of Persian words, and of some emoji
_AGAIN = "it was already there: take it away, and show it again"
_SKEW = "the stamps of {modality} are {seconds:.1f} s behind those of {other}"
_STATUSES = {
    Reason.RECOGNISED: "{name} recognised{pose}",
    Reason.ALREADY_THERE: "{name} recognised, but " + _AGAIN,
    Reason.NOTHING_SEEN: "nothing in view of {modality}",
    Reason.NOTHING_TAUGHT: "nothing has been taught",
    Reason.TOO_FAR: "unknown sign: too far from everything taught",
    Reason.IGNORED: "{name} is ignored",
    Reason.AMBIGUOUS: "{name} contested: more than one answer fits",
    Reason.OUT_OF_DATE: "{modality}_learner has not got the current memory yet",
    Reason.NO_INPUT: "no input from {modality}",
    Reason.DONE: "this showing is done; show the next sign",
    Reason.UNPROVEN: "what is in view of {modality} was already there; "
    "move it about or take it away, and it counts",
    Reason.UNSTEADY: "waiting for {modality} to stay steady",
    Reason.TAUGHT_OTHERWISE: "{name} is taught with another {other}; "
    "hold both for {seconds:g} s to replace it",
    Reason.CLOCKS_OFFSET: f"{_SKEW}: their clocks are offset. Synchronise them; {USE_ARRIVAL}",
    Reason.STAMPS_BEHIND: f"{_SKEW}: it has gone silent, or its stamps are unsteady; {USE_ARRIVAL}",
    Reason.NO_ROUTINE: "show a sign, and then guide the arm",
    Reason.RECORDING: "recording {name}, {seconds:g} s so far; the next sign or mode ends it",
    Reason.EVERY_INPUT: "learning from every input",
}
_BY_KIND = {
    Kind.SHOWN: "{name} is shown",
    Kind.RECOGNISED: _STATUSES[Reason.RECOGNISED],
    Kind.GONE: "{name} has gone",
    Kind.MOVE_STARTED: "moving to {name}",
    Kind.ARRIVED: "arrived at {name}",
    Kind.STOPPED: "stopped: {detail}",
    Kind.REFUSED: "did not move to {name}: {detail}",
}
_BY_REASON = {
    (Kind.RECOGNISED, Reason.ALREADY_THERE): _STATUSES[Reason.ALREADY_THERE],
    (Kind.LEARNT, Reason.LESSON): "learnt {name} with {partner}",
    (Kind.LEARNT, Reason.RETAUGHT): "re-taught {name} with {partner}",
    (Kind.LEARNT, Reason.OBSERVED): "observed {name} with {partner}",
    (Kind.LEARNT, Reason.RECORDED): "recorded {name} with {partner}",
    (Kind.REFUSED, Reason.NOT_RECORDED): "the recording of {name} was not kept: {detail}",
    (Kind.CONTESTED, Reason.LOOK_ALIKE): "contested: {name} looks like {other}, "
    "so views between the two recall nothing",
    (Kind.CHANGED, Reason.WITHDRAWN): "withdrew {name} from {partner}, as later showings disagree",
    (Kind.CHANGED, Reason.RENAMED): "renamed {other} to {name}",
    (Kind.CHANGED, Reason.DELETED): "forgot {name}{pose}",
    (Kind.CHANGED, Reason.ADOPTED): "adopted {other} into {name}{pose}",
    (Kind.CHANGED, Reason.IGNORED): "{name} is ignored from now on",
    (Kind.CHANGED, Reason.EDITED): "edited {name}{pose}",
    (Kind.CHANGED, Reason.UNDONE): "took back: {detail}",
    (Kind.CHANGED, Reason.IMPORTED): "imported {detail}",
    (Kind.CHANGED, Reason.REDESCRIBED): "described the pictures of {modality} anew, with {detail}",
    (Kind.REFUSED, Reason.CONFLICT): "conflict: left out the file's {other} ({detail}), "
    "as it is {name} here{pose}",
    (Kind.REFUSED, Reason.NOT_SAVED): "nothing changed: {detail}",
}
MEMORY_REFUSALS = (Reason.CONFLICT, Reason.NOT_SAVED, Reason.NOT_RECORDED)


def pose_words(pose: Mapping[str, float], steps: int = 1) -> str:
    """`pose` is the first of so many `steps`."""
    values = (f"{name}={round(value, 3) + 0.0:.3f}" for name, value in pose.items())
    return " ".join([f"{steps} steps from pose" if steps > 1 else "pose", *values])


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or f'{noun}s'}"


def status_words(status: Status, name: str, pose: Mapping[str, float], steps: int) -> str:
    """`name`, `pose` and `steps` are those of the status's entry."""
    return _STATUSES[status.reason].format(**vars(status), name=name, pose=_tail(pose, steps))


def event_words(event: Event) -> str:
    if event.kind is Kind.REFUSED and not event.pose and event.reason not in MEMORY_REFUSALS:
        return f"motion stays off: {event.detail}"
    sentence = _BY_REASON.get((event.kind, event.reason)) or _BY_KIND.get(event.kind)
    words = (sentence or _STATUSES[event.reason]).format(
        name=event.name or ("another program's pose" if event.pose else "a sign"),
        modality=event.modality,
        pose=_tail(event.pose, event.steps),
        partner=pose_words(event.pose, event.steps) if event.pose else event.other_name,
        other=event.other_name,
        detail=event.detail,
    )
    if event.kind is Kind.LEARNT and event.pose and event.other_id is not None:
        merge = f"msoinn memory adopt {event.id} {event.other_id}"
        return f"{words}; if it is {event.other_name} again, `{merge}` makes them one"
    return words


def announcement(events: Iterable[Event]) -> str:
    """Return the words for all the events of one change."""
    return "; ".join(map(event_words, events))


def objection_words(reason: Reason, mode: Mode) -> str:
    """Say why the associator forbids motion."""
    is_paper = reason is Reason.PAPER
    return "the paper's algorithm cannot enable motion" if is_paper else f"the mode is {mode}"


def printable(text: str) -> str:
    """Return `text` with nothing in it that a terminal would act on."""
    return "".join(letter if letter.isprintable() or letter in _JOINERS else " " for letter in text)


def _tail(pose: Mapping[str, float], steps: int) -> str:
    return f": {pose_words(pose, steps)}" if pose else ""
