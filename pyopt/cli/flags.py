"""How a flag is declared: once, as an attribute of a `FlagGroup`, which gives its name, type, default and help."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class UsageError(Exception):
    """A command line that makes no sense."""


class Flag(Generic[T]):
    """The attribute `keep_names` is the flag `--keep-names`, and on an instance it is that flag's value.

    A flag with a `bare` value means that when it stands alone, and takes another only after `=`.
    One that `replaces_output` writes something else than the IR as text, and so excludes any other that does.
    A number lies between `least` and `most`, or strictly above the first with `is_above`.
    """

    def __init__(
        self,
        metavar: str,
        help: str | None = None,
        *,
        name: str = "",
        kind: type = str,
        default: Any = None,
        bare: str | None = None,
        multiple: bool = False,
        choices: Sequence[str] = (),
        least: int | None = None,
        most: float | None = None,
        is_above: bool = False,
        is_path: bool = False,
        replaces_output: bool = False,
    ) -> None:
        self.metavar = metavar
        self.help = help
        self.name = name
        self.kind = kind
        self.default = () if multiple else default
        self.bare = bare
        self.multiple = multiple
        self.choices = choices
        self.least, self.most, self.is_above = least, most, is_above
        self.is_path = is_path
        self.replaces_output = replaces_output

    def __set_name__(self, owner: type[FlagGroup], field: str) -> None:
        self.field = field
        self.name = self.name or field.replace("_", "-")

    def __get__(self, group: FlagGroup, owner: type[FlagGroup]) -> T:
        value: T = group.values[self.field]
        return value

    @property
    def spelling(self) -> str:
        return f"-{self.name}" if len(self.name) == 1 else f"--{self.name}"

    @property
    def is_boolean(self) -> bool:
        return self.kind is bool

    @property
    def is_checked(self) -> bool:
        """Whether its value is a number or a choice, which takes click to convert and check."""
        return bool(self.choices) or self.kind in (int, float)


class FlagGroup:
    """Flags that belong together, and what follows from them alone. `Settings` inherits from every group."""

    def __init__(self, values: dict[str, Any]) -> None:
        self.values = values

    @classmethod
    def flags(cls) -> list[Flag[Any]]:
        return [member for group in cls.__mro__ for member in vars(group).values() if isinstance(member, Flag)]


def switch(help: str | None = None, *, default: bool = False, **settings: Any) -> Flag[bool]:
    return Flag("", help, kind=bool, default=default, **settings)


def text(metavar: str, help: str | None = None, **settings: Any) -> Flag[str | None]:
    return Flag(metavar, help, **settings)


def texts(metavar: str, help: str | None = None, **settings: Any) -> Flag[tuple[str, ...]]:
    """A flag that may be given many times."""
    return Flag(metavar, help, multiple=True, **settings)


def count(help: str | None = None) -> Flag[int | None]:
    return Flag("N", help, kind=int, least=0)


def value(metavar: str, default: T, help: str | None = None, **settings: Any) -> Flag[T]:
    """A flag of the type of its default."""
    return Flag(metavar, help, kind=type(default), default=default, **settings)


def comma_separated(lists: tuple[str, ...]) -> list[str]:
    """The names in each mention of a flag such as `--x=a,b --x=c`."""
    return [name.strip() for listed in lists for name in listed.split(",") if name.strip()]
