"""The click command, and the last line of defence against a traceback."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from pyopt.cli.arguments import CommandLine
from pyopt.cli.console import write_error
from pyopt.cli.flags import PATH
from pyopt.cli.settings import COMPLETION_VARIABLE, FLAGS, ListingFlags, Settings
from pyopt.ir.diagnostics import PyoptError
from pyopt.pipeline.registry import pass_names

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem


class _Command(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        line = CommandLine(args)
        if ctx.resilient_parsing:  # Completion must not run the code of a plugin that a half-typed line names.
            return super().parse_args(ctx, ["--", *line.files])
        line.load_plugins()
        passes = line.passes()
        rest = super().parse_args(ctx, line.for_click())
        ctx.obj = Settings(ctx.params, passes, line.test_flags)
        return rest

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        from click.shell_completion import CompletionItem

        if not incomplete.startswith("-"):
            return [CompletionItem(incomplete, type="file")]
        flags = [*[flag.spelling for flag in FLAGS.values()], *[f"--{name}" for name in pass_names()]]
        return [CompletionItem(flag) for flag in sorted(flags) if flag.startswith(incomplete)]


COMMAND = _Command(
    "pyopt",
    params=[click.Argument(["input_path"], default="-", type=PATH), *[flag.option() for flag in FLAGS.values()]],
    add_help_option=False,
)


def _run(words: Sequence[str]) -> int:
    if os.environ.get(COMPLETION_VARIABLE):
        COMMAND.main(words, "pyopt", COMPLETION_VARIABLE)
    context = COMMAND.make_context("pyopt", list(words))
    settings: Settings = context.obj
    if wanted := settings.given(ListingFlags.flags()):
        from pyopt.cli import listings

        click.echo(getattr(listings, wanted[-1].field)(context))
        return 0
    from pyopt.cli.session import Session

    settings.check()
    return Session(settings).run()


def run(words: Sequence[str]) -> int:
    """Returns the exit code: 0, or 1 for every failure. An interrupt and a closed pipe are raised."""
    try:
        return _run(words)
    except BrokenPipeError:
        raise
    except SystemExit as stop:  # From shell completion, or a plugin.
        return int(bool(stop.code))
    except click.ClickException as problem:
        message = f"pyopt: {problem.format_message()}"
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
