"""Runs kernels as machine code where numba is installed, and as they stand where it is not.

A kernel is a plain function that allocates nothing. Called from Python it is interpreted, so
importing this package neither loads numba nor compiles anything.
"""

import contextlib
import functools
import hashlib
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

# Without numba's runtime, handing an array to a function costs no atomic reference count.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}
_kernels: list[tuple[Callable[..., Any], Callable[..., Any], Any]] = []


def kernel(function: Function) -> Function:
    """Let compiled code call `function`."""
    _kernels.append((function, function, _OPTIONS))
    return function


def inlined(function: Function) -> Function:
    """A kernel on the path of every input, where passing it the graph would be a notable cost."""
    _kernels.append((function, function, {**_OPTIONS, "forceinline": True}))
    return function


def compiled_as(loops: Callable[..., Any]) -> Callable[[Function], Function]:
    """Let compiled code run `loops`, free to reorder its sums, in place of a NumPy function."""

    def register(function: Function) -> Function:
        _kernels.append((function, loops, {**_OPTIONS, "fastmath": {"reassoc", "contract", "nsz"}}))
        return function

    return register


def compile_for(function: Function, *examples: object) -> Function:
    """Compile a kernel, or load it from numba's cache.

    The result skips numba's type dispatch, which takes longer than a learning step: the caller
    must pass exactly the types of `examples`, with every array C-contiguous.
    """
    numba = _numba()
    if numba is None:
        return function
    # numba names its cache after the function, and would miss changes in the files that it calls.
    function.__qualname__ = f"{function.__name__}_{_source_digest()}"
    dispatcher = numba.njit(function, **_OPTIONS)
    with contextlib.suppress(RuntimeError):  # no writable folder, not even the user's cache
        dispatcher.enable_caching()
    return dispatcher.compile(tuple(numba.typeof(example) for example in examples))


class NotCachedError(Exception):
    """A kernel would have to be compiled."""


@contextlib.contextmanager
def from_cache_only() -> Iterator[None]:
    """Make `compile_for` raise NotCachedError, where it would take many seconds."""
    if _numba() is None:
        yield
        return
    from numba.core import event

    asker = threading.current_thread()

    class Refusal(event.Listener):
        def on_start(self, _: event.Event) -> None:
            if threading.current_thread() is asker:
                raise NotCachedError

        def on_end(self, _: event.Event) -> None:
            pass

    with event.install_listener("numba:compile", Refusal()):
        yield


@functools.cache
def _numba() -> Any:
    try:
        import numba.extending
    except ImportError:
        return None
    if numba.config.DISABLE_JIT:  # type: ignore[attr-defined]
        return None
    for function, body, options in _kernels:
        overload = numba.extending.overload(function, jit_options=options, strict=False)
        overload(_always(body))
    return numba


def _always(body: Function) -> Callable[..., Function]:
    return lambda *_: body


def _source_digest() -> str:
    sources = sorted(Path(__file__).parent.glob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:12]
