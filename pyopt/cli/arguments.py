"""Turns a command line in LLVM's style into one that click reads."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import click

from pyopt.cli.flags import BARE_VALUES, OPTIONS, SHORT_NAMES
from pyopt.ir.diagnostics import did_you_mean
from pyopt.pipeline.option_syntax import boolean
from pyopt.pipeline.plugins import load_installed_plugins, load_plugin
from pyopt.pipeline.registry import pass_names

_BY_NAME = {option.opts[0].lstrip("-"): option for option in OPTIONS if option.name != "passes"}
_NOT_IN_TESTS = ("o", "emit-filecheck", "diff", "mlir-timing", "mlir-pass-statistics")


class Flag(NamedTuple):
    name: str
    value: str | None
    words: list[str]
    """As they were given."""


class CommandLine:
    def __init__(self, words: Sequence[str]) -> None:
        self.flags: list[Flag] = []
        self.files: list[str] = []
        remaining = _expand_files(words, 0)
        for word in remaining:
            if word == "--":
                self.files += remaining
            elif word == "-" or not word.startswith("-"):
                self.files.append(word)
            else:
                self.flags.append(_flag(word, remaining))

    @property
    def test_flags(self) -> list[str]:
        return [word for flag in self.flags if flag.name not in _NOT_IN_TESTS for word in flag.words]

    def load_plugins(self) -> None:
        """Installed ones are looked for only if a flag could be about passes, since that takes time."""
        if any(flag.name not in _BY_NAME or "pass" in flag.name or flag.name in _LISTINGS for flag in self.flags):
            load_installed_plugins()
        for flag in self.flags:
            if flag.name == "load-pass-plugin" and flag.value is not None:
                load_plugin(flag.value)

    def for_click(self) -> list[str]:
        if len(self.files) > 1:
            raise click.UsageError(
                f"Too many positional arguments specified! One input is read: {shlex.join(self.files)}"
            )
        return [*[word for flag in self.flags for word in _click_words(flag)], "--", *self.files]


_LISTINGS = ("help", "help-hidden", "show-dialects", "run-reproducer")


def _expand_files(words: Sequence[str], depth: int) -> Iterator[str]:
    """`@file` stands for the words in that file, if there is one."""
    for word in words:
        try:
            with open(
                word[1:] if word.startswith("@") and depth < 20 else "", encoding="utf-8-sig", errors="surrogateescape"
            ) as file:
                inner = shlex.split(file.read())
        except OSError:
            yield word
        except ValueError as problem:
            raise click.UsageError(f"cannot read flags from '{word[1:]}': {problem}") from None
        else:
            yield from _expand_files(inner, depth + 1)


def _flag(word: str, remaining: Iterator[str]) -> Flag:
    name, equals, value = word.removeprefix("-").removeprefix("-").partition("=")
    name = SHORT_NAMES.get(name, name)
    option = _BY_NAME.get(name)
    if equals or option is None or option.type is click.BOOL or name in BARE_VALUES:
        return Flag(name, value if equals else None, [word])
    following = next(remaining, None)
    return Flag(name, following, [word, following or ""])


def _click_words(flag: Flag) -> list[str]:
    name, value, option = flag.name, flag.value, _BY_NAME.get(flag.name)
    if option is None:
        if name not in pass_names():
            hint = did_you_mean(f"--{name}", [f"--{known}" for known in (*pass_names(), *_BY_NAME)])
            message = f"Unknown command line argument '{flag.words[0]}'.  Try: 'pyopt --help'"
            raise click.UsageError(message + hint.replace("; did", "\npyopt: Did"))
        return ["--passes", f"{name}={value or ''}"]
    if option.type is click.BOOL:
        try:
            value = str(boolean(value or "", name))
        except ValueError as problem:
            raise click.UsageError(str(problem)) from None
    value = value or BARE_VALUES.get(name, value)
    if value is None:
        raise click.UsageError(f"for the --{name} option: requires a value!")
    return [option.opts[0], value]
