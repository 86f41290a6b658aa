"""Start rclpy, and run nodes beside a program's own thread."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions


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
    executor, stop = SingleThreadedExecutor(context=nodes[0].context), threading.Event()
    for node in nodes:
        executor.add_node(node)

    def spin() -> None:
        while not stop.is_set():
            executor.spin_once()

    thread = threading.Thread(target=spin, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        executor.create_task(lambda: None)  # makes `spin_once` return
        thread.join()
        executor.shutdown()
        for node in nodes:
            node.destroy_node()
