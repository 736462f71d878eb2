"""`--emit-filecheck`: a lit test from an input and the output that it gives."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator, Sequence

_STRING = r'"(?:[^"\\\n]++|\\.)*+"'
_NAME = r"[-$._a-zA-Z0-9]+"
_DIRECTIVE = r"(?:CHECK[-\w{}]*|RUN|COM|XFAIL|REQUIRES|UNSUPPORTED|DEFINE|ALLOW_RETRIES)(?=:)|END(?=\.)"
"""What lit or FileCheck would take as addressed to it, wherever on a line it stands."""


def without_directives(text: str) -> str:
    """Drop the comments of an earlier test, and defuse strings that look like them."""

    def clean(match: re.Match[str]) -> str:
        if match[0][0] == '"':
            return re.sub(rf"({_DIRECTIVE})(.)", lambda m: f"{m[1]}\\{ord(m[2]):02X}", match[0])
        is_directive = re.search(_DIRECTIVE, match[0]) is not None
        return "" if is_directive else match[0]

    return re.sub(rf"{_STRING}|^[ \t]*+//.*\n?|//.*", clean, text, flags=re.MULTILINE)


def run_line(flags: Sequence[str]) -> str:
    words = " ".join([shlex.quote(" ".join(flag.split("\n"))).replace("%", "%%") for flag in flags])
    return f"// RUN: pyopt %s {words + ' ' if words else ''}| FileCheck %s\n"


def _literal(text: str) -> str:
    """A pattern for exactly `text`."""
    text = re.sub(r"[{\[]{2,}", lambda m: "{{" + m[0].replace("[", "\\[").replace("{", "[{]") + "}}", text)
    return re.sub(rf"({_DIRECTIVE})(.)", r"\1{{[\2]}}", text)


class _Variables:
    """A FileCheck variable for each value name, captured anew wherever the name is defined."""

    def __init__(self) -> None:
        self.names: dict[str, str] = {}
        self.taken: set[str] = set()

    def pattern(self, line: str) -> str:
        pieces: list[str] = []
        captured: set[str] = set()
        position = 0
        for match in re.finditer(rf"{_STRING}|%({_NAME})", line):
            if (name := match[1]) is None:
                continue
            is_defined = re.compile(r"(?::[0-9]+)?(?:, %[^ ,]+)*+(?: = |\) (?:=|in) )|: ").match(line, match.end())
            if name in captured:
                written = f"{{{{{_NAME}}}}}"  # LLVM can refer back to only nine captures of one line.
            elif is_defined or name not in self.names:
                written = f"[[{self._variable(name)}:{_NAME}]]"
                captured.add(name)
            else:
                written = f"[[{self.names[name]}]]"
            pieces += (_literal(line[position : match.start() + 1]), written)
            position = match.end()
        return "".join(pieces) + _literal(line[position:])

    def _variable(self, name: str) -> str:
        if name not in self.names:
            variable = ("" if name[0].isalpha() else "V") + re.sub(r"\W", "_", name).upper()
            while variable in self.taken or re.search(_DIRECTIVE, variable + ":"):
                variable = (variable + "_").replace("CHECK", "CHK")
            self.names[name] = variable
            self.taken.add(variable)
        return self.names[name]


def check_lines(output: str) -> Iterator[str]:
    variables, is_adjacent = _Variables(), False
    for line in output.split("\n"):
        text = line.partition("  // ")[0].strip() if line.lstrip().startswith("^") else line.strip()
        indent = " " * (len(line) - len(line.lstrip()))
        if label := re.match(r"[\w.]*func (?:\w+ )?@[\w$.]+\(", text):
            variables = _Variables()
            yield f"// CHECK-LABEL: {indent}{label[0]}\n"
            yield f"// CHECK-SAME:  {indent}    {variables.pattern(text[label.end() :].strip() or ')')}\n"
        elif text:
            yield f"// {'CHECK-NEXT:' if is_adjacent else 'CHECK:':12} {indent}{variables.pattern(text)}\n"
        is_adjacent = bool(text)
