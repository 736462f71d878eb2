"""Takes a command line in LLVM's style apart."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from pyopt.cli.flags import Flag, UsageError
from pyopt.cli.settings import FLAGS, SHORT_NAMES
from pyopt.ir.diagnostics import did_you_mean
from pyopt.pipeline.booleans import boolean

_NEED_PLUGINS = ("help", "help-hidden", "show-dialects", "run-reproducer")
_NOT_IN_TESTS = ("o", "emit-filecheck", "diff", "dump", "mlir-timing", "mlir-pass-statistics")


class Mention(NamedTuple):
    """A flag on the command line."""

    name: str
    value: str | None
    words: list[str]
    """As they were given."""


class CommandLine:
    def __init__(self, words: Sequence[str]) -> None:
        self.mentions: list[Mention] = []
        self.files: list[str] = []
        remaining = _expand_files(words, 0)
        for word in remaining:
            if word == "--":
                self.files += remaining
            elif word == "-" or not word.startswith("-"):
                self.files.append(word)
            else:
                self.mentions.append(_mention(word, remaining))

    @property
    def test_flags(self) -> list[str]:
        return [word for mention in self.mentions if mention.name not in _NOT_IN_TESTS for word in mention.words]

    def load_plugins(self) -> None:
        """Installed ones are looked for only if a flag could be about passes, since that takes time."""
        names = [mention.name for mention in self.mentions]
        if all(name in FLAGS and "pass" not in name and name not in _NEED_PLUGINS for name in names):
            return
        from pyopt.pipeline.plugins import load_installed_plugins, load_plugin

        load_installed_plugins()
        for mention in self.mentions:
            if mention.name == "load-pass-plugin" and mention.value is not None:
                load_plugin(mention.value)

    def passes(self) -> list[tuple[str, str]]:
        """The name and options of each flag that is not one of pyopt's own, and so must be a pass."""
        return [_pass(mention) for mention in self.mentions if mention.name not in FLAGS]

    @property
    def input_path(self) -> str:
        if len(self.files) > 1:
            raise UsageError(f"Too many positional arguments specified! One input is read: {shlex.join(self.files)}")
        return self.files[0] if self.files else "-"

    def own_flags(self) -> list[tuple[Flag[Any], str | bool]]:
        """Each mention of one of pyopt's own flags, with what it says."""
        return [(FLAGS[mention.name], _value(mention)) for mention in self.mentions if mention.name in FLAGS]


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
            raise UsageError(f"cannot read flags from '{word[1:]}': {problem}") from None
        else:
            yield from _expand_files(inner, depth + 1)


def _mention(word: str, remaining: Iterator[str]) -> Mention:
    name, equals, value = word.removeprefix("-").removeprefix("-").partition("=")
    name = SHORT_NAMES.get(name, name)
    flag = FLAGS.get(name)
    if equals or flag is None or flag.is_boolean or flag.bare is not None:
        return Mention(name, value if equals else None, [word])
    following = next(remaining, None)
    return Mention(name, following, [word, following or ""])


def _pass(mention: Mention) -> tuple[str, str]:
    from pyopt.pipeline.registry import pass_names

    if mention.name not in pass_names():
        hint = did_you_mean(f"--{mention.name}", [f"--{known}" for known in (*pass_names(), *FLAGS)])
        message = f"Unknown command line argument '{mention.words[0]}'.  Try: 'pyopt --help'"
        raise UsageError(message + hint.replace("; did", "\npyopt: Did"))
    return mention.name, mention.value or ""


def _value(mention: Mention) -> str | bool:
    flag, value = FLAGS[mention.name], mention.value
    if flag.is_boolean:
        try:
            return boolean(value or "", flag.name)
        except ValueError as problem:
            raise UsageError(str(problem)) from None
    if not value and flag.bare is not None:
        value = flag.bare
    if value is None:
        raise UsageError(f"for the --{flag.name} option: requires a value!")
    return value
