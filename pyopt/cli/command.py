"""The click command, and the last line of defence against a traceback."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from pyopt.cli.arguments import CommandLine
from pyopt.cli.flags import OPTIONS, Settings
from pyopt.ir.diagnostics import PyoptError
from pyopt.pipeline.registry import pass_names

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

COMPLETION_VARIABLE = "_PYOPT_COMPLETE"
_LISTINGS = ("help", "help_hidden", "version", "list_passes", "show_dialects", "completion")


class _Command(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        line = CommandLine(args)
        if ctx.resilient_parsing:  # Completion must not run the code of a plugin that a half-typed line names.
            return super().parse_args(ctx, ["--", *line.files])
        line.load_plugins()
        ctx.meta["test_flags"] = line.test_flags
        return super().parse_args(ctx, line.for_click())

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        from click.shell_completion import CompletionItem

        flags = [
            *[option.opts[0] for option in OPTIONS if option.name != "passes"],
            *[f"--{name}" for name in pass_names()],
        ]
        if not incomplete.startswith("-"):
            return [CompletionItem(incomplete, type="file")]
        return [CompletionItem(flag) for flag in sorted(flags) if flag.startswith(incomplete)]


def _main(**values: Any) -> int:
    context = click.get_current_context()
    if wanted := next((name for name in _LISTINGS if values[name]), None):
        from pyopt.cli import listings

        click.echo(getattr(listings, wanted)(context))
        return 0
    from pyopt.cli.session import Session

    return Session(Settings(**values, test_flags=context.meta["test_flags"])).run()


COMMAND = _Command(
    "pyopt",
    callback=_main,
    params=[click.Argument(["input"], default="-", type=click.Path(readable=False)), *OPTIONS],
    add_help_option=False,
)


def run(words: Sequence[str]) -> int:
    """Returns the exit code: 0, or 1 for every failure."""
    try:
        return int(COMMAND.main(words, "pyopt", COMPLETION_VARIABLE, standalone_mode=False))
    except click.Abort:
        raise KeyboardInterrupt from None
    except SystemExit as stop:  # From shell completion, or a plugin.
        return int(bool(stop.code))
    except click.ClickException as problem:
        message = f"pyopt: {problem.format_message()}"
    except PyoptError as error:
        message = str(error)
    except MemoryError:
        message = "pyopt: error: out of memory"
    except Exception as error:
        message = _describe_crash(error)
    print(message, file=sys.stderr)
    return 1


def _describe_crash(error: Exception) -> str:
    """For a plugin's fault, the user's own frames. For pyopt's, one line."""
    import sysconfig
    import traceback

    package = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    libraries = (package + os.sep, "pyopt/", os.path.dirname(click.__file__), "<")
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
