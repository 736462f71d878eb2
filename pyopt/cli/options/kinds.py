"""How a flag is declared: in one line, as an attribute of a `FlagGroup`. Each is one of click's options."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import click

from pyopt.pipeline.booleans import boolean

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

T = TypeVar("T")

PATH = click.Path(readable=False)
"""Whoever opens it says why that failed."""
WRITTEN = click.Path(readable=False)
"""A file that the run replaces. No two flags may name the same one."""


class Flag(click.Option, Generic[T]):
    """The attribute `keep_names` is the flag `--keep-names`, and on an instance it is that flag's value.

    | Setting | Means |
    |---|---|
    | `spelled` | Its spellings, with the main one last, where the attribute's name does not give them |
    | `bare` | Its value when it stands alone. It then takes another only after `=` |
    | `takes_at` | A value that starts with `@` is its own, and no file of flags |
    | `replaces_output` | It writes something else than the IR as text, and so excludes any other that does |
    | `common` | `--help` lists it |

    The other settings are click's.
    """

    def __init__(
        self,
        metavar: str,
        help: str,
        *,
        spelled: Sequence[str] = (),
        bare: str | None = None,
        takes_at: bool = False,
        replaces_output: bool = False,
        common: bool = False,
        **settings: Any,
    ) -> None:
        self._spelled = spelled
        self._settings: dict[str, Any] = {"metavar": metavar, "help": help, **settings}
        self.bare, self.takes_at, self.replaces_output, self.common = bare, takes_at, replaces_output, common

    def __set_name__(self, owner: type[FlagGroup], field: str) -> None:
        """click needs the name, which is known only here."""
        spellings = self._spelled or [f"--{field.replace('_', '-')}"]
        self.field, self.spelling = field, spellings[-1]
        super().__init__([*spellings, field], **self._settings)

    def __get__(self, group: FlagGroup, owner: type[FlagGroup]) -> T:
        value: T = group.values[self.field]
        return value

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        """The word after a flag that may stand alone is the input."""
        if self.bare is None:
            return super().shell_complete(ctx, incomplete)
        return PATH.shell_complete(ctx, self, incomplete)


class FlagGroup:
    """Flags that belong together, and what follows from them alone. Its docstring heads them in `--help-hidden`."""

    values: dict[str, Any]

    @classmethod
    def flags(cls) -> list[Flag[Any]]:
        return [member for group in cls.__mro__ for member in vars(group).values() if isinstance(member, Flag)]


def _as_boolean(ctx: click.Context, flag: Flag[bool], text: str | None) -> bool | None:
    try:
        return None if text is None else boolean(text, flag.spelling.lstrip("-"))
    except ValueError as problem:
        raise click.UsageError(str(problem)) from None


def switch(help: str, *, default: bool = False, **settings: Any) -> Flag[bool]:
    return Flag("", help, bare="true", default=str(default), callback=_as_boolean, **settings)


def three_way_switch(help: str, **settings: Any) -> Flag[bool | None]:
    """Leaving it out means neither true nor false."""
    return Flag("", help, bare="true", callback=_as_boolean, **settings)


def text(metavar: str, help: str, **settings: Any) -> Flag[str | None]:
    return Flag(metavar, help, **settings)


def texts(metavar: str, help: str, **settings: Any) -> Flag[tuple[str, ...]]:
    """A flag that may be given many times."""
    return Flag(metavar, help, multiple=True, **settings)


def count(help: str, least: int = 0, most: int | None = None, **settings: Any) -> Flag[int | None]:
    return Flag("N", help, type=click.IntRange(least, most), **settings)


class Range(click.FloatRange):
    """click's lets NaN through, which is neither below a range nor above it."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        return self.fail(f"{value} is not a number.", param, ctx) if math.isnan(number) else number


def fraction(help: str) -> Flag[float | None]:
    return Flag("X", help, type=Range(0, 1))


def value(metavar: str, default: T, help: str, **settings: Any) -> Flag[T]:
    """A flag that always has a value, of the type of its default."""
    return Flag(metavar, help, default=default, show_default=True, **settings)


def comma_separated(lists: tuple[str, ...]) -> list[str]:
    """The names in each mention of a flag such as `--x=a,b --x=c`."""
    return [name.strip() for listed in lists for name in listed.split(",") if name.strip()]
