"""Choose which of a bag's topics feeds each modality."""

from collections.abc import Mapping

from msoinn_ros.errors import MsoinnError
from msoinn_ros.pipeline.configuration import Configuration, input_node
from msoinn_ros.pipeline.stages import describe_input


def choose_topics(
    types: Mapping[str, str], configuration: Configuration, needed: tuple[str, ...]
) -> dict[str, str]:
    """Return a topic by modality: the configured one, or by default the only one of its type."""
    associator, chosen = configuration.associator, {}
    for modality in associator.modalities:
        node = input_node(modality, associator)
        topics, kinds = describe_input(configuration, modality)
        fitting = [name for name, kind in types.items() if kind in kinds or not kinds]
        named = [t for topic in topics for t in fitting if t.lstrip("/") == topic.lstrip("/")]
        is_default = topics[0] == getattr(type(configuration.nodes[node]), "topic", "")
        if named or (len(fitting) == 1 and is_default):
            chosen[modality] = (named or fitting)[0]
        elif modality in needed:
            listing = ", ".join(f"{name} ({kind})" for name, kind in sorted(types.items()))
            raise MsoinnError(
                f"cannot tell which topic feeds {modality}: set {node}.topic. "
                f"The bag has: {listing or 'no topics'}"
            )
    return chosen
