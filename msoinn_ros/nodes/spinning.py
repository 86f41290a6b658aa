"""Start rclpy, and run nodes beside a program's own thread."""

import itertools
from collections.abc import Iterator
from contextlib import contextmanager

import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

from msoinn_ros.threads import iterating


@contextmanager
def ros_context() -> Iterator[None]:
    """Start rclpy, and leave Ctrl-C to raise `KeyboardInterrupt` as usual."""
    rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
    try:
        yield
    finally:
        rclpy.shutdown()


@contextmanager
def spinning(*nodes: Node) -> Iterator[None]:
    """Run the nodes' callbacks on another thread, and destroy the nodes afterwards."""
    executor = SingleThreadedExecutor(context=nodes[0].context)
    for node in nodes:
        executor.add_node(node)
    spins = (executor.spin_once() for _ in itertools.count())
    try:
        with iterating(spins, wake=lambda: executor.create_task(lambda: None)):
            yield
    finally:
        executor.shutdown()
        for node in nodes:
            node.destroy_node()
