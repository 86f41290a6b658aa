"""Make a modality's stages from a configuration."""

from msoinn_ros.arm.settings import JointSettings
from msoinn_ros.config.configuration import Configuration, learner_node
from msoinn_ros.config.inputs import CameraSettings
from msoinn_ros.config.learners import ArmLearnerSettings, LearnerSettings
from msoinn_ros.layout import POSE
from msoinn_ros.pipeline.arm_learner import ArmLearner
from msoinn_ros.pipeline.camera_features import CameraFeatures
from msoinn_ros.pipeline.joint_listener import JointListener
from msoinn_ros.pipeline.learner import Learner
from msoinn_ros.pipeline.vector_learner import VectorLearner
from msoinn_ros.pipeline.vector_listener import VectorListener

Source = CameraFeatures | JointListener | VectorListener


def make_source(configuration: Configuration, modality: str) -> Source:
    """Return the stage whose `read(message, received)` gives a modality's samples."""
    settings = configuration.input_of(modality)
    by_arrival = configuration.associator.stamps == "arrival"
    if isinstance(settings, JointSettings):
        return JointListener(settings, by_arrival)
    if isinstance(settings, CameraSettings):
        return CameraFeatures(settings, by_arrival, configuration.associator.algorithm == "paper")
    return VectorListener(settings, by_arrival)


def make_learner(configuration: Configuration, modality: str) -> Learner:
    node = learner_node(modality)
    if modality == POSE:
        return ArmLearner(modality, configuration.of(node, ArmLearnerSettings))
    return VectorLearner(modality, configuration.of(node, LearnerSettings))


def describe_input(
    configuration: Configuration, modality: str
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Return the topics that may feed a modality, best first, and their types (any, if none)."""
    topic = configuration.input_of(modality).topic
    if modality in configuration.associator.cameras:
        images = ("sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage")
        return (topic, f"{topic}/compressed"), images
    return (topic,), ("sensor_msgs/msg/JointState",) if modality == POSE else ()
