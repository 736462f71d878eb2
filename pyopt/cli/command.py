"""From the words of a command line to an exit code, and the last line of defence against a traceback."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence

from pyopt.cli.arguments import CommandLine
from pyopt.cli.console import write_error
from pyopt.cli.flags import UsageError
from pyopt.cli.settings import COMPLETION_VARIABLE, FLAGS, ListingFlags, Settings
from pyopt.ir.diagnostics import PyoptError


def read_settings(words: Sequence[str]) -> Settings:
    """Importing click is a fifth of a short run, so a line with nothing to convert is read without it."""
    line = CommandLine(words)
    line.load_plugins()
    passes, path, given = line.passes(), line.input_path, line.own_flags()
    if any(flag.is_checked for flag, _ in given):
        from pyopt.cli.click_command import converted

        values = converted(given)
    else:
        values = {flag.field: flag.default for flag in FLAGS.values()}
        for flag, value in given:
            values[flag.field] = (*values[flag.field], value) if flag.multiple else value
    return Settings(values | {"input_path": path}, passes, line.test_flags)


def _run(words: Sequence[str]) -> int:
    if os.environ.get(COMPLETION_VARIABLE):
        from pyopt.cli.click_command import COMMAND

        COMMAND.main(words, "pyopt", COMPLETION_VARIABLE)
    settings = read_settings(words)
    if wanted := settings.given(ListingFlags.flags()):
        from pyopt.cli import listings

        listings.show(wanted[-1].field, settings)
        return 0
    from pyopt.cli.session import Session

    settings.check()
    if settings.only_folds:
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Starting threads is a third of the time of NumPy's import.
    return Session(settings).run()


def run(words: Sequence[str]) -> int:
    """Returns the exit code: 0, or 1 for every failure. An interrupt and a closed pipe are raised."""
    try:
        return _run(words)
    except BrokenPipeError:
        raise
    except SystemExit as stop:  # From shell completion, or a plugin.
        return int(bool(stop.code))
    except UsageError as problem:
        message = f"pyopt: {problem}"
    except PyoptError as error:
        message = str(error)
    except MemoryError:
        message = "pyopt: error: out of memory"
    except Exception as error:
        if isinstance(error.__cause__, KeyboardInterrupt):  # Python 3.11 wraps one that comes as a class is made.
            raise error.__cause__ from None
        message = _describe_crash(error)
    write_error(f"{message}\n")
    return 1


def _describe_crash(error: Exception) -> str:
    """For a plugin's fault, the user's own frames. For pyopt's, one line."""
    import sysconfig
    import traceback

    package = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    libraries = (package + os.sep, "pyopt/", "<", *getattr(sys.modules.get("click"), "__path__", ()))
    # The frames of compiled modules have relative names.
    frames = traceback.extract_tb(error.__traceback__)
    own = [
        frame
        for frame in frames
        if not frame.filename.startswith(libraries)
        and ("-packages" in frame.filename or not frame.filename.startswith(sysconfig.get_path("stdlib")))
    ]
    place = "".join([f" {note}" for note in vars(error).pop("__notes__", ())])
    summary = "".join(traceback.format_exception_only(error)).rstrip()
    if own or isinstance(error, SyntaxError):
        return f"pyopt: error: a plugin failed{place}:\n{''.join(traceback.format_list(own))}{summary}"
    if isinstance(error, OSError):
        name = f"'{error.filename}': " if error.filename else ""
        return f"pyopt: error: {name}{error.strerror}"
    last = frames[-1]
    return f"pyopt: internal error{place}, at {os.path.basename(last.filename)}:{last.lineno}: {summary}"
