"""Choose which of a bag's topics feeds each modality."""

from collections.abc import Sequence
from dataclasses import dataclass

from msoinn_ros.arm.description import MOST_DESCRIPTIONS
from msoinn_ros.arm.settings import JointSettings
from msoinn_ros.bags.bag import Bag, Topic
from msoinn_ros.bags.storage import Warn
from msoinn_ros.config.configuration import LISTENER, Configuration, input_node
from msoinn_ros.errors import MsoinnError
from msoinn_ros.layout import POSE
from msoinn_ros.pipeline.stages import describe_input

_MOST_LISTED = 40


@dataclass(frozen=True)
class Needs:
    """A bag must have at `least` so many of the `wanted` modalities, and may have `optional`."""

    wanted: tuple[str, ...]
    least: int
    optional: tuple[str, ...] = ()

    @classmethod
    def to_teach(cls, configuration: Configuration) -> "Needs":
        modalities = configuration.associator.modalities
        return cls(modalities, len(modalities))

    @classmethod
    def to_recall(cls, configuration: Configuration, target: str = POSE) -> "Needs":
        """Any one cue will do. The target is read too, to see that it fits the memory."""
        associator = configuration.associator
        others = tuple(name for name in associator.modalities if name != target)
        return cls(associator.pose_cues if target == POSE else others, 1, (target,))


def choose_topics(
    bag: Bag, configuration: Configuration, needs: Needs, warn: Warn
) -> dict[str, Topic]:
    """Return a topic for each modality that has one."""
    topics, errors = {}, []
    for modality in dict.fromkeys(needs.wanted + needs.optional):
        try:
            topic = _choose_topic(bag, configuration, modality)
            topic.learn_type()
            topics[modality] = topic
        except MsoinnError as error:
            if modality in needs.wanted:
                errors.append(error)
    if len(needs.wanted) - len(errors) < needs.least:
        raise errors[0]
    for unmet in errors:
        warn(str(unmet))
    return topics


def find_descriptions(bag: Bag, configuration: Configuration) -> list[tuple[Topic, bytes]]:
    """Return the different URDF messages in the whole bag, with the configured topic's last."""
    name = configuration.of(LISTENER, JointSettings).description_topic
    texts = [topic for topic in bag.topics.values() if topic.type == "std_msgs/msg/String"]
    exact = _find([name], texts)
    names = [topic.name for topic in texts if topic is exact or topic.name.endswith(f"/{name}")]
    found = dict.fromkeys((topic, bytes(data)) for _, topic, data in bag.messages(names, True))
    return sorted(found, key=lambda entry: entry[0] is exact)[-MOST_DESCRIPTIONS:]


def _choose_topic(bag: Bag, configuration: Configuration, modality: str) -> Topic:
    """Return the configured topic. If none was configured, the only one that fits will do."""
    names, types = describe_input(configuration, modality)
    fitting = [topic for topic in bag.topics.values() if topic.type in types or not types]
    if named := _find(names, fitting):
        return named
    node = input_node(modality, configuration.associator)
    if names[0] != type(configuration.input_of(modality)).topic:
        problem = f"has no {_either(types)} messages on {names[0]}, which is {node}.topic"
        raise MsoinnError(f"{bag.path} {problem}. It has:{_listing(list(bag.topics.values()))}")

    others = (m for m in configuration.associator.modalities if m != modality)
    taken = [_find(describe_input(configuration, other)[0], fitting) for other in others]
    candidates = [topic for topic in fitting if topic not in taken and _is_input(topic, bag)]
    if len(candidates) == 1:
        return candidates[0]
    if candidates:
        advice = f"choose one with --set {node}.topic=NAME:{_listing(candidates)}"
        raise MsoinnError(f"{bag.path} has several topics that could feed {modality}; {advice}")
    listing = _listing(list(bag.topics.values()))
    raise MsoinnError(f"{bag.path} has no {_either(types)} topic for {modality}. It has:{listing}")


def _find(names: Sequence[str], topics: list[Topic]) -> Topic | None:
    return next((t for name in names for t in topics if t.name.strip("/") == name.strip("/")), None)


def _is_input(topic: Topic, bag: Bag) -> bool:
    """Rule out our own output, depth, and the compressed copy of an image topic that is there."""
    base, _, last = topic.name.rpartition("/")
    is_copy = last == "compressed" and base in bag.topics
    return not (is_copy or last == "compressedDepth" or "/msoinn/" in topic.name)


def _either(types: Sequence[str]) -> str:
    return " or ".join(kind.rpartition("/")[2] for kind in types) or "recorded"


def _listing(topics: list[Topic]) -> str:
    lines = sorted(f"\n  {topic.name} ({topic.type}, {topic.count:,})" for topic in topics)
    rest = len(lines) - _MOST_LISTED
    return "".join(lines[:_MOST_LISTED]) + (f"\n  and {rest:,} more" if rest > 0 else "")
