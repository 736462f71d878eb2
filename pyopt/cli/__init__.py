"""The command."""

import gc
import os
import signal
import sys
from contextlib import suppress
from typing import NoReturn


def main() -> NoReturn:
    """Run as a process. The collector and the teardown at exit are skipped: both are slow on a large module."""
    gc.disable()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # As from `timeout`: clean up as after Ctrl-C.
    if hasattr(signal, "SIGPIPE"):
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    try:
        from pyopt.cli.command import run

        code = run(sys.argv[1:])
    except KeyboardInterrupt:
        code = 128 + signal.SIGINT
    if any(name.startswith("_pyopt_plugin") or name == "importlib.metadata" for name in sys.modules):
        import atexit

        atexit._run_exitfuncs()  # A plugin may have left some.
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, AttributeError):
            stream.flush()
    os._exit(code)
