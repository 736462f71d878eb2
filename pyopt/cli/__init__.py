"""The command."""

import atexit
import gc
import os
import signal
import sys
from contextlib import suppress
from importlib.machinery import PathFinder
from types import ModuleType
from typing import NoReturn

_INTERRUPTED = 128 + signal.SIGINT


def main() -> NoReturn:
    """Run as a process. The collector and the teardown at exit are skipped: both are slow on a large module."""
    _on_stop(lambda number, frame: os._exit(_INTERRUPTED))  # There is nothing to clean up yet.
    gc.disable()
    _defer_package("lark")  # Its parser is needed at once, but what builds tables hardly ever.
    from pyopt.cli.command import run

    code = 1
    atexit.register(lambda: _leave(code))  # It runs after the handlers that plugins register.
    try:
        _on_stop(signal.default_int_handler)
        code = run(sys.argv[1:])
        _on_stop(signal.SIG_DFL)
    except KeyboardInterrupt:
        _on_stop(signal.SIG_DFL)
        code = _INTERRUPTED
    except BrokenPipeError:
        _end_by_closed_pipe()
    sys.exit(code)


def _defer_package(name: str) -> None:
    """Let a package's modules be imported, and run its `__init__` only when one of its own names is asked for."""
    spec = None if name in sys.modules else PathFinder.find_spec(name)
    if spec is None or spec.loader is None:
        return
    package = sys.modules[name] = ModuleType(name)

    def finish(attribute: str) -> object:
        del vars(package)["__getattr__"]
        spec.loader.exec_module(package)  # type: ignore[union-attr]
        return getattr(package, attribute)

    places = {"__path__": spec.submodule_search_locations, "__file__": spec.origin, "__package__": name}
    vars(package).update(places, __spec__=spec, __getattr__=finish)


def _on_stop(handler: "signal._HANDLER") -> None:
    """Treat `timeout` and a hang-up as Ctrl-C. What the caller ignores, as `nohup` does, stays ignored."""
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)
        if number is not None and signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, handler)


def _end_by_closed_pipe() -> None:
    """Quietly, as other filters do, but only now that the scratch files are gone."""
    if hasattr(signal, "SIGPIPE"):
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        signal.raise_signal(signal.SIGPIPE)


def _leave(code: int) -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, ValueError, AttributeError):
            stream.flush()
    os._exit(code)
