"""The click command: from the words of a command line to an exit code, and the last defence against a traceback."""

from __future__ import annotations

import os
import shlex
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from pyopt.cli.console import write_error
from pyopt.cli.options import COMPLETION_VARIABLE, FLAGS, ListingFlags, Options
from pyopt.cli.options.kinds import PATH
from pyopt.cli.options.spellings import PASS, name_and_value, respelled
from pyopt.ir.diagnostics import PyoptError, did_you_mean
from pyopt.ir.strings import harmless
from pyopt.pipeline.plugins import load_installed_plugins, load_plugin

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

_MENTIONS = "pyopt.mentions"


class _LlvmStyleCommand(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        mentions = ctx.meta[_MENTIONS] = list(respelled(args))
        return super().parse_args(ctx, [word for mention in mentions for word in mention])

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        from pyopt.cli.jobs.listings import pass_completions

        if not incomplete.startswith("-"):
            return PATH.shell_complete(ctx, _INPUT, incomplete)
        return [*super().shell_complete(ctx, incomplete), *pass_completions(incomplete)]


def _one_input(ctx: click.Context, argument: click.Parameter, paths: tuple[str, ...]) -> str:
    if len(paths) > 1:
        message = f"Too many positional arguments specified! One input is read: {shlex.join(paths)}"
        if ctx.params.get("run") is not None:
            message += "\npyopt: a function is named as --run=NAME, and an array is given as --input=@FILE.npy"
        raise click.UsageError(message)
    return paths[0] if paths else "-"


_INPUT = click.Argument(["input_path"], nargs=-1, type=PATH, callback=_one_input)


@click.command(
    "pyopt",
    cls=_LlvmStyleCommand,
    params=[_INPUT, click.Option([PASS, "passes"], multiple=True, hidden=True), *Options.flags()],
    add_help_option=False,
)
@click.pass_context
def command(ctx: click.Context, /, passes: tuple[str, ...], **values: Any) -> int:
    """Reads MLIR in any dialect, runs passes in the order of their flags, and writes MLIR."""
    options = Options(values, [name_and_value(word) for word in passes], ctx.meta[_MENTIONS])
    if options.only_folds:
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Starting threads is a third of the time of NumPy's import.
    for path in options.load_dialect:
        from pyopt.tablegen.loading import load_dialect

        load_dialect(path, includes=options.includes, tblgen=options.tblgen)
    load_installed_plugins()
    for path in options.load_pass_plugin:
        load_plugin(path)
    _refuse_unknown(passes)
    if wanted := options.given(ListingFlags.flags()):
        from pyopt.cli.jobs import listings

        listings.show(wanted[-1].field, ctx)
        return 0
    from pyopt.cli.session import Session

    options.check()
    return Session(options).run()


def _refuse_unknown(pass_flags: Sequence[str]) -> None:
    for word in pass_flags:
        from pyopt.pipeline.registry import find_pass, pass_names

        if find_pass(name := name_and_value(word)[0]) is None:
            hint = did_you_mean(f"--{name}", [f"--{known}" for known in (*pass_names(), *FLAGS)])
            message = f"Unknown command line argument '{word}'.  Try: 'pyopt --help'"
            raise click.UsageError(message + hint.replace("; did", "\npyopt: Did"))


def _run(words: list[str]) -> int:
    """click's own `main` would end with 2 on a bad flag, and with 1 on an interrupt or a closed pipe."""
    if os.environ.get(COMPLETION_VARIABLE):
        command.main(words, command.name, COMPLETION_VARIABLE)
    with command.make_context(command.name, words) as ctx:
        return int(command.invoke(ctx))


def run(words: Sequence[str]) -> int:
    """Returns the exit code: 0, or 1 for every failure. An interrupt and a closed pipe are raised."""
    try:
        return _run(list(words))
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
    write_error(f"{harmless(message)}\n")
    return 1


def _describe_crash(error: Exception) -> str:
    """For a plugin's fault, the user's own frames. For pyopt's, one line."""
    import sysconfig
    import traceback

    package = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    libraries = (package + os.sep, "pyopt/", "<", *click.__path__)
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
