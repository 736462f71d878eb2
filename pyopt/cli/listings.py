"""What the flags that only inform write. Each function is named after its flag."""

from __future__ import annotations

import inspect
import textwrap
from collections.abc import Iterable, Iterator

import click
from click.shell_completion import get_completion_class

from pyopt.cli.click_command import COMMAND
from pyopt.cli.settings import COMPLETION_VARIABLE, FLAGS, Settings
from pyopt.definitions.registry import dialect_names
from pyopt.pipeline.options import options_of, spell_value
from pyopt.pipeline.registry import BUNDLED, find_pass, pass_names
from pyopt.version import __version__

_WIDTH = 120
_COMMON = """
    o pass-pipeline mlir-print-op-generic mlir-print-debuginfo mlir-elide-elementsattrs-if-larger keep-names
    emit-bytecode load-pass-plugin split-input-file verify-diagnostics emit-filecheck diff list-dumps dump diff-with
    run input check-passes reduce bisect list-passes help-hidden
"""
"""The flags in `--help`, which is to fit on a screen."""


def _flag_rows(names: Iterable[str]) -> list[tuple[str, str]]:
    return [(f"{flag.spelling} {flag.metavar}".strip(), flag.help or "") for flag in map(FLAGS.__getitem__, names)]


def _pass_rows(names: Iterable[str]) -> Iterator[tuple[str, str]]:
    for kind in filter(None, map(find_pass, names)):
        yield f"--{kind.name}", inspect.cleandoc(kind.__doc__ or "").partition("\n")[0]
        for option in options_of(kind):
            yield (
                f"    {option.name}={'' if option.default in ((), None) else spell_value(option.default)}",
                option.help,
            )


def _formatter() -> click.HelpFormatter:
    return click.HelpFormatter(width=_WIDTH, max_width=_WIDTH)


def _help(flags: Iterable[str]) -> str:
    out = _formatter()
    out.write_usage("pyopt", "[INPUT] [FLAGS] [PASSES]")
    out.write_text("Reads MLIR in any dialect, runs passes in the order of their flags, and writes MLIR.")
    with out.section("Flags, with one dash or two"):
        out.write_dl(_flag_rows(flags), col_max=40)
    with out.section("Passes, with options as in --canonicalize='max-iterations=1 top-down=false'"):
        names = " ".join([f"--{name}" for name in pass_names() if name in BUNDLED])
        out.write(textwrap.fill(names, _WIDTH, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False))
        out.write("\n")
    if rows := list(_pass_rows([name for name in pass_names() if name not in BUNDLED])):
        with out.section("Passes of plugins"):
            out.write_dl(rows, col_max=40)
    return out.getvalue().rstrip()


def help(settings: Settings) -> str:
    return _help(_COMMON.split())


def help_hidden(settings: Settings) -> str:
    return _help(FLAGS)


def list_passes(settings: Settings) -> str:
    out = _formatter()
    out.write_dl(list(_pass_rows(pass_names())), col_max=40)
    return out.getvalue().rstrip()


def show_dialects(settings: Settings) -> str:
    return f"Available Dialects: {','.join(dialect_names())}\nThe ops of any other dialect are read too."


def version(settings: Settings) -> str:
    return f"pyopt {__version__}"


def completion(settings: Settings) -> str:
    shell = get_completion_class(settings.completion or "")
    assert shell is not None
    return str(shell(COMMAND, {}, "pyopt", COMPLETION_VARIABLE).source())


def show(field: str, settings: Settings) -> None:
    click.echo(globals()[field](settings))
