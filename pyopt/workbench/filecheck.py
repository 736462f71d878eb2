"""`--emit-filecheck`: a lit test from an input and the output that it gives."""

from __future__ import annotations

import re
import shlex
from collections import Counter
from collections.abc import Iterator, Sequence

from pyopt.workbench.printed_lines import NAME, STRING, Mention, Variable, mentions

_LABEL = re.compile(r"[\w.]*func (?:\w+ )?@[\w$.]+\(")
_DIRECTIVE = r"(?:CHECK[-\w{}]*|RUN|COM|XFAIL|REQUIRES|UNSUPPORTED|DEFINE|ALLOW_RETRIES)(?=:)|END(?=\.)"
"""What lit or FileCheck would take as addressed to it, wherever on a line it stands."""


def without_directives(text: str) -> str:
    """Drop the comments of an earlier test, and defuse strings that look like them."""

    def clean(match: re.Match[str]) -> str:
        if match[0][0] == '"':
            return re.sub(rf"({_DIRECTIVE})(.)", lambda m: f"{m[1]}\\{ord(m[2]):02X}", match[0])
        is_directive = re.search(_DIRECTIVE, match[0]) is not None
        return "" if is_directive else match[0]

    return re.sub(rf"{STRING}|^[ \t]*+//.*\n?|//.*", clean, text, flags=re.MULTILINE)


def run_line(flags: Sequence[str]) -> str:
    words = " ".join([shlex.quote(" ".join(flag.split("\n"))).replace("%", "%%") for flag in flags])
    return f"// RUN: pyopt %s {words + ' ' if words else ''}| FileCheck %s\n"


def _literal(text: str) -> str:
    """A pattern for exactly `text`."""
    text = re.sub(r"[{\[]{2,}", lambda m: "{{" + m[0].replace("[", "\\[").replace("{", "[{]") + "}}", text)
    return re.sub(rf"({_DIRECTIVE})(.)", r"\1{{[\2]}}", text)


class _Variables:
    """A FileCheck variable for each value, captured where the value is first met and required everywhere else."""

    def __init__(self) -> None:
        self._names: dict[Variable, str] = {}
        self._taken: Counter[str] = Counter()

    def patterns(self, line: str, found: Sequence[Mention], position: int) -> Iterator[str]:
        """For the line from `position`. A use of what the line itself captured starts another pattern.

        That is because LLVM can refer back to only nine captures of one pattern.
        """
        pattern, captured = "", set[Variable]()
        values = [mention for mention in found if mention.variable.name[0] == "%"]
        for variable, _, start, _ in values:
            pattern += _literal(line[position:start])
            if variable in captured:
                yield pattern
                pattern, captured = "", set()
            if variable in self._names:
                pattern += f"%[[{self._names[variable]}]]"
            else:
                pattern += f"%[[{self._name(variable)}:{NAME}]]"
                captured.add(variable)
            position = start + len(variable.name)
        # Otherwise a last operand `%1` would also match `%10`, or `%1, %2`.
        yield pattern + _literal(line[position:]) + ("{{ *$}}" if values and values[-1].end == len(line) else "")

    def _name(self, variable: Variable) -> str:
        stem = ("" if variable.name[1].isalpha() else "V") + re.sub(r"\W", "_", variable.name[1:]).upper()
        if re.search(_DIRECTIVE, stem + ":"):
            stem = stem.replace("CHECK", "CHK") + "_"
        name = stem
        while self._taken[name]:
            self._taken[stem] += 1
            name = f"{stem}_{self._taken[stem]}"
        self._names[variable], self._taken[name] = name, 1
        return name


def check_lines(output: str) -> Iterator[str]:
    lines = [line.partition("  // ")[0] if line.lstrip().startswith("^") else line for line in output.split("\n")]
    lines = [line.rstrip() for line in lines]
    variables, is_adjacent = _Variables(), False
    for line, found in zip(lines, mentions(lines), strict=True):
        position = len(line) - len(line.lstrip())
        indent = " " * position
        start, same = f"// {'CHECK-NEXT:' if is_adjacent else 'CHECK:':12} {indent}", f"// CHECK-SAME:  {indent}    "
        if label := _LABEL.match(line, position):
            yield f"// CHECK-LABEL: {indent}{label[0]}\n"
            variables, position, start = _Variables(), label.end(), same
        for pattern in variables.patterns(line, found, position) if position < len(line) else ():
            yield f"{start}{pattern.strip()}\n"
            start = same
        is_adjacent = bool(line)
