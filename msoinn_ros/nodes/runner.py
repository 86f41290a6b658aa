"""Run some or all of a configuration's nodes in this process, until a signal ends it."""

import gc
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial

import cv2
import rclpy
from rclpy.exceptions import NameValidationException
from rclpy.logging import get_logger
from rclpy.signals import SignalHandlerOptions

from msoinn_ros.clustering import kernels
from msoinn_ros.config.configuration import (
    ASSOCIATOR,
    COMMANDER,
    Configuration,
    input_node,
    learner_node,
)
from msoinn_ros.errors import MsoinnError
from msoinn_ros.layout import POSE
from msoinn_ros.nodes.associator import AssociatorNode
from msoinn_ros.nodes.camera import CameraNode
from msoinn_ros.nodes.commander import CommanderNode
from msoinn_ros.nodes.data_port import random_data_port
from msoinn_ros.nodes.executor import PipelineExecutor
from msoinn_ros.nodes.joints import JointsNode
from msoinn_ros.nodes.learner import LearnerNode
from msoinn_ros.nodes.source import SourceNode
from msoinn_ros.nodes.stage import StageNode
from msoinn_ros.processes import on_termination

STARTED = "started"  # in the log, once a process has all its nodes


def run_nodes(
    configuration: Configuration, names: Sequence[str], namespace: str, ros_arguments: list[str]
) -> None:
    cv2.setNumThreads(1)
    # rclpy's own handler would end the context before the arm is stopped and the memory saved.
    rclpy.init(args=ros_arguments, signal_handler_options=SignalHandlerOptions.NO)
    associator = configuration.associator
    learners = {learner_node(modality) for modality in associator.modalities}
    if associator.algorithm == "paper" and learners.intersection(names):
        kernels.fastest()  # or the first lesson would wait for numba to load
    stop = threading.Event()
    on_termination(lambda *_: stop.set())

    with ExitStack() as stack:
        stack.callback(rclpy.shutdown)
        nodes = []
        for name, make in _factories(configuration).items():
            if name in names:
                try:
                    with random_data_port():
                        node = make(configuration, namespace)
                except NameValidationException as error:
                    raise MsoinnError(f"{name}: {error}") from error
                stack.callback(node.destroy_node)
                stack.callback(node.close)
                nodes.append(node)
        executor = PipelineExecutor(nodes)
        gc.freeze()  # or a collection would walk all that is loaded, for longer than a frame
        get_logger("msoinn").info(f"{STARTED} {', '.join(names)}")
        while not stop.is_set():
            executor.step()
        while not all([node.wind_down() for node in nodes]):  # noqa: C419 - each must be told
            executor.step()


def _factories(configuration: Configuration) -> dict[str, Callable[..., StageNode]]:
    associator = configuration.associator
    factories: dict[str, Callable[..., StageNode]] = {}
    sources = {POSE: JointsNode, **dict.fromkeys(associator.cameras, CameraNode)}
    for modality in associator.modalities:
        source = sources.get(modality, SourceNode)
        factories[input_node(modality, associator)] = partial(source, modality)
        factories[learner_node(modality)] = partial(LearnerNode, modality)
    return factories | {ASSOCIATOR: AssociatorNode, COMMANDER: CommanderNode}
