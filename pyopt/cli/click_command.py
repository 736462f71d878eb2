"""The flags as a click command, which converts and checks their values and completes them in a shell."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import click
from click.shell_completion import CompletionItem

from pyopt.cli.arguments import CommandLine
from pyopt.cli.flags import Flag, UsageError
from pyopt.cli.settings import FLAGS
from pyopt.pipeline.registry import pass_names

_PATH = click.Path(readable=False)


class _Command(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Completion must not run the code of a plugin that a half-typed line names."""
        return super().parse_args(ctx, ["--", *CommandLine(args).files] if ctx.resilient_parsing else args)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        if not incomplete.startswith("-"):
            return [CompletionItem(incomplete, type="file")]
        flags = [*[flag.spelling for flag in FLAGS.values()], *[f"--{name}" for name in pass_names()]]
        return [CompletionItem(flag) for flag in sorted(flags) if flag.startswith(incomplete)]


def _type(flag: Flag[Any]) -> Any:
    if flag.choices:
        return click.Choice(flag.choices)
    if flag.least is not None:
        bounded: Any = click.IntRange if flag.kind is int else click.FloatRange
        return bounded(flag.least, flag.most, min_open=flag.is_above)
    return _PATH if flag.is_path else flag.kind


COMMAND = _Command(
    "pyopt",
    params=[
        click.Argument(["input_path"], default="-", type=_PATH),
        *[
            click.Option([flag.spelling, flag.field], type=_type(flag), default=flag.default, multiple=flag.multiple)
            for flag in FLAGS.values()
        ],
    ],
    add_help_option=False,
)


def converted(given: Sequence[tuple[Flag[Any], str | bool]]) -> dict[str, Any]:
    """The value of every flag, by its field."""
    words = [word for flag, value in given for word in (flag.spelling, str(value))]
    try:
        return COMMAND.make_context("pyopt", words).params
    except click.ClickException as problem:
        raise UsageError(problem.format_message()) from None
