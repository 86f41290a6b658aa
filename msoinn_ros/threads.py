"""Repeat something beside a program's own thread."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager


@contextmanager
def iterating(steps: Iterable[object], wake: Callable[[], object] = lambda: None) -> Iterator[None]:
    """Take steps on another thread until the block ends. `wake` then cuts a waiting step short."""

    def take() -> None:
        for _ in steps:
            if stop.is_set():
                break

    stop, thread = threading.Event(), threading.Thread(target=take, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        wake()
        thread.join()
