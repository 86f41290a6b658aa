"""What the page says when nothing happens: the cause, from the nodes' codes, and its remedy."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from msoinn_ros.client import (
    Event,
    Judgement,
    Kind,
    Mode,
    Motion,
    MsoinnError,
    Preview,
    Reason,
    Report,
)
from msoinn_ros.config.configuration import ASSOCIATOR, COMMANDER, LISTENER
from msoinn_ros.layout import POSE
from msoinn_ros.presence import Standing
from msoinn_ros.wording import MEMORY_REFUSALS, event_words

_AGAIN = "Take it away for a second, and show it again."
_SHOW = {
    Mode.RECALL: "Show a sign. If it is taught, it is recalled.",
    Mode.TEACH: "Put the arm in a pose, then show a sign for a second.",
    Mode.OBSERVE: "Show signs as the arm works. What keeps occurring together is linked.",
    Mode.RECORD: "Show a sign for a second, then guide the arm.",
}
# For each reason: its tone, its headline and its remedy.
_VERDICTS = {
    Reason.RECOGNISED: ("good", "{name}", "Recognised. {motion}"),
    Reason.ALREADY_THERE: ("warn", "{name} was already there", _AGAIN),
    Reason.NOTHING_SEEN: ("plain", "No sign in view", "{show}"),
    Reason.NOTHING_TAUGHT: ("warn", "Nothing is taught yet", "Choose Teach, and show it again."),
    Reason.TOO_FAR: ("warn", "Unknown sign", "Come nearer, teach it, or adopt it from the inbox."),
    Reason.IGNORED: ("plain", "{name} is ignored", "Delete its entry to make it count again."),
    Reason.AMBIGUOUS: (
        "warn",
        "{name} is contested",
        "Another sign fits as well. Come nearer, or delete one of the two.",
    ),
    Reason.OUT_OF_DATE: ("plain", "Taking in a change of the memory", "This takes a moment."),
    Reason.NO_INPUT: ("bad", "No input from the {about}", "Nothing is learnt without it."),
    Reason.DONE: ("good", "Learnt", "Take it away. Teach the next sign, or choose Recall."),
    Reason.UNPROVEN: ("warn", "It was already there", "Move it about or take it away to count it."),
    Reason.UNSTEADY: ("busy", "Learning", "Keep the sign up and the arm still."),
    Reason.TAUGHT_OTHERWISE: (
        "warn",
        "{name} is taught otherwise",
        "Hold on to replace what it leads to, or take it away to keep that.",
    ),
    Reason.NO_ROUTINE: ("plain", "Ready to record", "{show}"),
    Reason.RECORDING: ("busy", "Recording", "Guide the arm. The next sign or mode saves it."),
}
_SCENERY = ("plain", "No sign is being shown", "What is marked was already there. {show}")
_MOVING_ARM = ("warn", "The {about} is not still", "A lesson begins once it rests.")
_UNJUDGED = ("bad", "Not judged", "No answer comes from the camera's learner or the associator.")
_EMERGENCY_STOP = "Check that the controller is active, and that none of the arm's own stops is on."
_DRIVER = "Check the arm's driver, and then turn motion on again."
_REMEDIES = {
    Reason.MOTION_OFF: "Turn motion on, and show the sign again.",
    Reason.MODE: "Motion needs Recall.",
    Reason.UNATTENDED: "Motion stays on only while the page that turned it on is in sight.",
    Reason.ASSOCIATOR_SILENT: "Start the associator, and then turn motion on again.",
    Reason.JOINTS_SILENT: _DRIVER,
    Reason.JOINTS_DOUBTED: _DRIVER,
    Reason.JOINTS_MISSING: "Compare arm_commander.joints with the names that the driver gives.",
    Reason.OUTSIDE_LIMITS: "Teach a pose within the limits, or edit the steps.",
    Reason.NOT_AT_REST: "Let go of the arm, and show the sign again.",
    Reason.STRAYED: "Let go of the arm, and turn motion on again.",
    Reason.NOT_FOLLOWING: _EMERGENCY_STOP,
    Reason.IN_ROUTINE: "Wait for it to end, or press Stop.",
}
_OF_ARM = (Kind.MOVE_STARTED, Kind.ARRIVED, Kind.STOPPED, Kind.REFUSED)
_ALARMS = (Kind.STOPPED, Kind.REFUSED, Kind.CONTESTED)


def verdict(preview: Preview, mode: Mode | None, motion: Motion | None) -> dict[str, Any]:
    """Say what was made of a frame, and what to do about it."""
    if not (mode and (judged := preview.judgement)):
        return dict(zip(("tone", "headline", "remedy"), _UNJUDGED, strict=True))
    tone, headline, remedy = _advice_on(preview, judged)
    parts = vars(judged) | {
        "name": judged.name or "The sign",
        "show": _SHOW[mode],
        "motion": "Motion is off, so the arm stays." if motion is Motion.OFF else "",
    }
    return {
        "tone": tone,
        "headline": headline.format_map(parts),
        "remedy": remedy.format_map(parts),
        "reason": judged.reason,
        "name": judged.name,
        "entry": judged.entry,
        "progress": 1.0 if judged.reason is Reason.DONE else judged.progress,
    }


def _advice_on(preview: Preview, judged: Judgement) -> tuple[str, str, str]:
    reason, is_just_there = judged.reason, preview.standing is Standing.PRESENT
    if is_just_there and reason in (Reason.TOO_FAR, Reason.NOTHING_TAUGHT):
        return _SCENERY
    if is_just_there and reason is Reason.UNSTEADY:
        return _VERDICTS[Reason.UNPROVEN]
    is_waiting = reason in (Reason.NOTHING_SEEN, Reason.UNSTEADY) and judged.progress < 0.2
    if is_waiting and judged.about == POSE and preview.box:
        return _MOVING_ARM
    return _VERDICTS.get(reason, ("warn", "{caption}", ""))


def troubles(reports: Mapping[str, Report], namespace: str) -> Iterator[dict[str, str]]:
    """Yield what is wrong with the nodes, each with the place on the page where it belongs."""
    if ASSOCIATOR not in reports:
        cause = f"{'The associator is not' if reports else 'No nodes are'} running in {namespace}"
        remedy = "Start the nodes with the launch file or msoinn run, or check --namespace."
        yield _trouble("nodes", cause, remedy)
        return
    for node in reports[ASSOCIATOR].codes.get("nodes", "").split():
        report = reports.get(node)
        is_camera = bool(report and "camera" in report.codes)
        place = "camera" if is_camera else "arm" if node in (LISTENER, COMMANDER) else "nodes"
        if report is None:
            remedy = "Nothing can move without it." if node == COMMANDER else "Its log says why."
            yield _trouble(place, f"{node} is not running", remedy)
        elif report.codes.get("reason") == Reason.NO_INPUT and node != ASSOCIATOR:
            remedy = f"Start the driver, or set {node}.topic to the topic that it publishes."
            yield _trouble(place, report.words, remedy)
        elif report.is_failing or (node == LISTENER and not report.is_ok):
            # An arm that may still be moving belongs where it is always in sight.
            yield _trouble("nodes" if node == COMMANDER else place, report.words, "")


def notice(event: Event) -> dict[str, Any] | None:
    """Return what to tell of an event. The camera's verdict tells of those that are left out."""
    is_of_arm = event.kind in _OF_ARM and event.reason not in MEMORY_REFUSALS
    is_of_memory = event.kind in (Kind.LEARNT, Kind.CHANGED, Kind.REFUSED)
    if not (is_of_arm or is_of_memory or event.reason is Reason.LOOK_ALIKE):
        return None
    is_alarm = event.kind in _ALARMS and event.reason is not Reason.ASKED
    return {
        "place": "arm" if is_of_arm else "page",
        "tone": "warn" if is_alarm else "good" if event.kind is Kind.LEARNT else "plain",
        "words": event_words(event) if is_of_arm else change_words(event),
        "remedy": _REMEDIES.get(event.reason, ""),
    }


def change_words(event: Event) -> str:
    """Tell of a change of the memory without its joint values, which the page draws."""
    if event.kind is Kind.LEARNT and event.steps:
        what = f"a routine of {event.steps} steps" if event.steps > 1 else "a pose"
        return f"learnt: {event.name} leads to {what}"
    return event_words(replace(event, pose={}))


def failure(error: MsoinnError, place: str) -> dict[str, Any]:
    return {"place": place, "tone": "bad", "words": str(error), "remedy": ""}


def _trouble(place: str, cause: str, remedy: str) -> dict[str, str]:
    return {"place": place, "cause": cause, "remedy": remedy}
