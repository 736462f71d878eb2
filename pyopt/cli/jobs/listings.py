"""What the flags that only inform write. Each public function that takes a context is named after its flag."""

from __future__ import annotations

import inspect
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import click
from click.shell_completion import CompletionItem, get_completion_class

from pyopt.cli.options import COMPLETION_VARIABLE, Options
from pyopt.cli.options.kinds import Flag, FlagGroup
from pyopt.definitions.registry import dialect_names
from pyopt.ir.strings import harmless
from pyopt.pipeline.options import options_of, spell_value
from pyopt.pipeline.registry import BUNDLED, find_pass, pass_names
from pyopt.version import __version__

_WIDTH = 120
_COLUMN = 40
_COMMON_PASSES = {
    "any dialect": "canonicalize cse inline sccp loop-invariant-code-motion remove-dead-values symbol-dce "
    "strip-debuginfo iree-guarantee-all-funcs-one-use",
    "TensorFlow": "tf-guarantee-all-funcs-one-use tf-refine-arguments tf-shape-inference tf-standard-pipeline "
    "tf-executor-tpu-v1-island-inlining tfr-canonicalize",
    "StableHLO": "stablehlo-target-independent-optimization stablehlo-refine-arguments stablehlo-refine-shapes",
    "IREE": "iree-flow-outline-dispatch-regions iree-flow-deduplicate-executables iree-hal-prune-executables",
    "lowering": "tf-to-stablehlo lower-to-loops lower-to-llvm stablehlo-legalize-to-linalg "
    "linalg-fuse-elementwise-ops one-shot-bufferize buffer-deallocation-pipeline convert-linalg-to-loops "
    "convert-scf-to-cf convert-to-llvm",
    "inspecting": "extract print-op-stats print-costs view-op-graph",
}
"""What `--help` shows, to fit a screen."""


def _pass_rows(names: Iterable[str]) -> Iterator[tuple[str, str]]:
    for kind in filter(None, map(find_pass, names)):
        yield f"--{kind.name}", inspect.cleandoc(kind.__doc__ or "").partition("\n")[0]
        for option in options_of(kind):
            yield (
                f"    {option.name}={'' if option.default in ((), None) else spell_value(option.default)}",
                option.help + f" One of {', '.join(option.choices)}." * bool(option.choices),
            )


def _pass_groups() -> dict[str, list[str]]:
    """The names of the bundled passes, by the name of their folder. No pass is imported."""
    groups: dict[str, list[str]] = {}
    for name, home in sorted(BUNDLED.items()):
        groups.setdefault(home.removeprefix("pyopt.").removeprefix("passes.").partition(".")[0], []).append(name)
    return groups


def _help(ctx: click.Context, sections: Mapping[str, Sequence[Flag[Any]]], passes: Mapping[str, Sequence[str]]) -> str:
    out = click.HelpFormatter(width=_WIDTH)
    out.write_usage(ctx.command_path, "[INPUT] [FLAGS] [PASSES]")
    out.write_text(ctx.command.help or "")
    for title, flags in sections.items():
        records = filter(None, [flag.get_help_record(ctx) for flag in flags])
        with out.section(title):
            out.write_dl([(spellings.strip(), text) for spellings, text in records], col_max=_COLUMN)
    with out.section("Passes, with options as in --canonicalize='max-iterations=1 top-down=false'"):
        for group, names in passes.items():
            # click's own wrapping would break a flag at a hyphen.
            lines = textwrap.wrap(" ".join([f"--{name}" for name in names]), _WIDTH - 15, break_on_hyphens=False)
            out.write(f"  {group:13}" + f"\n{'':15}".join(lines) + "\n")
    if rows := list(_pass_rows([name for name in pass_names() if name not in BUNDLED])):
        with out.section("Passes of plugins"):
            out.write_dl(rows, col_max=_COLUMN)
    return out.getvalue().rstrip()


def help(ctx: click.Context) -> str:
    flags = [flag for flag in Options.flags() if flag.common]
    passes = {group: names.split() for group, names in _COMMON_PASSES.items()}
    return _help(ctx, {"Flags, with one dash or two": flags}, passes)


def help_hidden(ctx: click.Context) -> str:
    flags = {group.__doc__ or "": group.flags() for group in Options.__bases__ if issubclass(group, FlagGroup)}
    return _help(ctx, flags, _pass_groups())


def list_passes(ctx: click.Context) -> str:
    out = click.HelpFormatter(width=_WIDTH)
    out.write_dl(list(_pass_rows(pass_names())), col_max=_COLUMN)
    return out.getvalue().rstrip()


def show_dialects(ctx: click.Context) -> str:
    return f"Available Dialects: {','.join(dialect_names())}\nThe ops of any other dialect are read too."


def describe_dialect(ctx: click.Context) -> str:
    from pyopt.tablegen import report  # It imports the reader, which no other listing needs.

    return harmless(report.describe_dialect(ctx.params["describe_dialect"]))


def version(ctx: click.Context) -> str:
    return f"pyopt {__version__}"


def completion(ctx: click.Context) -> str:
    shell = get_completion_class(ctx.params["completion"])
    assert shell is not None
    return str(shell(ctx.command, {}, ctx.command_path, COMPLETION_VARIABLE).source())


def pass_completions(incomplete: str) -> list[CompletionItem]:
    return [CompletionItem(f"--{name}") for name in pass_names() if f"--{name}".startswith(incomplete)]


def show(field: str, ctx: click.Context) -> None:
    click.echo(globals()[field](ctx))
