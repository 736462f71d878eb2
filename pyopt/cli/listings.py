"""What the flags that only inform write. Each function is named after its flag."""

from __future__ import annotations

import inspect
from collections.abc import Iterator

import click
from click.shell_completion import get_completion_class

from pyopt.cli.settings import COMPLETION_VARIABLE, FLAGS
from pyopt.definitions.registry import dialect_names
from pyopt.pipeline.options import options_of, spell_value
from pyopt.pipeline.passes import Pass
from pyopt.pipeline.registry import BUNDLED, find_pass, pass_names
from pyopt.version import __version__


def _passes() -> Iterator[type[Pass]]:
    return filter(None, map(find_pass, pass_names()))


def _pass_rows(kind: type[Pass], *, with_options: bool) -> list[tuple[str, str]]:
    rows = [(f"--{kind.name}", inspect.cleandoc(kind.__doc__ or "").partition("\n")[0])]
    for option in options_of(kind) if with_options else ():
        rows.append(
            (f"    {option.name}={'' if option.default in ((), None) else spell_value(option.default)}", option.help)
        )
    return rows


def _formatter() -> click.HelpFormatter:
    return click.HelpFormatter(width=120, max_width=120)


def help(context: click.Context, *, hidden: bool = False) -> str:
    out = _formatter()
    out.write_usage("pyopt", "[INPUT] [FLAGS] [PASSES]")
    out.write_paragraph()
    out.write_text("Reads MLIR text in any dialect, runs passes in the order of their flags, and writes MLIR text.")
    shown = [flag for flag in FLAGS.values() if hidden or flag.help]
    with out.section("Flags, with one dash or two"):
        out.write_dl([(f"{flag.spelling} {flag.metavar}".strip(), flag.help or "") for flag in shown], col_max=40)
    with out.section("Passes, with options as in --canonicalize='max-iterations=1 top-down=false'"):
        out.write_dl(
            [row for kind in _passes() for row in _pass_rows(kind, with_options=kind.name not in BUNDLED)], col_max=40
        )
    return out.getvalue().rstrip()


def help_hidden(context: click.Context) -> str:
    return help(context, hidden=True)


def list_passes(context: click.Context) -> str:
    out = _formatter()
    out.write_dl([row for kind in _passes() for row in _pass_rows(kind, with_options=True)], col_max=40)
    return out.getvalue().rstrip()


def show_dialects(context: click.Context) -> str:
    return f"Available Dialects: {','.join(dialect_names())}\nThe ops of any other dialect are read too."


def version(context: click.Context) -> str:
    return f"pyopt {__version__}"


def completion(context: click.Context) -> str:
    shell = get_completion_class(context.params["completion"])
    assert shell is not None
    return str(shell(context.command, {}, "pyopt", COMPLETION_VARIABLE).source())
