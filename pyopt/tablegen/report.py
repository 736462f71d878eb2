"""Says what pyopt knows of a dialect, what it carries, and what it leaves unchecked."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator

from pyopt.bytecode.layouts import storage_of
from pyopt.definitions.dialects import Dialect
from pyopt.definitions.ops import OpDef
from pyopt.definitions.registry import bundled_names, dialect_names, find_dialect
from pyopt.ir.diagnostics import DefinitionError, did_you_mean
from pyopt.syntax.reader.op_grammars import has_syntax, syntax_fault
from pyopt.tablegen.dialect import LoadedDialect
from pyopt.tablegen.sketches import OpSketch
from pyopt.tablegen.terms import TRUE, is_readable

_WIDTH = 120
_KNOWN, _CARRIED, _RECORDS, _KEPT, _EFFECTS, _BYTECODE, _UNCHECKED, _UNKNOWN = _TITLES = (
    "Ops known in both forms",
    "Ops carried in custom form",
    "Types and attributes known",
    "Types and attributes kept as text",
    "Ops that are assumed to do anything",
    "Ops whose bytecode cannot be read",
    "Unchecked, since it is in C++",
    "Not loaded",
)
_Finding = tuple[str, str, str]
"""The title of a section, a reason, and the name that it holds for."""


def describe_dialect(name: str) -> str:
    """What is known of a dialect, what is carried and what is unchecked, and why."""
    dialect = find_dialect(name)
    if dialect is None:
        advice = did_you_mean(name.lower().removesuffix("_dialect"), dialect_names())
        advice = advice or "; --load-dialect=FILE reads one from its .td file"
        raise DefinitionError(f"pyopt does not know the dialect '{name}'{advice}")
    sections: dict[str, dict[str, list[str]]] = {title: {} for title in _TITLES}
    for title, reason, subject in (*_of_ops(dialect), *_of_records(dialect), *_passed_over(dialect)):
        sections[title].setdefault(reason, []).append(subject)
    lines = [_origin(dialect)]
    for title, reasons in [section for section in sections.items() if section[1]]:
        lines.append(f"{title} ({len({subject for subjects in reasons.values() for subject in subjects})}):")
        for reason, subjects in reasons.items():
            text = f"{reason}: " * bool(reason) + " ".join(subjects)
            lines += textwrap.wrap(text, _WIDTH, initial_indent="  ", subsequent_indent="    ", break_long_words=False)
    return "\n".join(lines)


def _origin(dialect: Dialect) -> str:
    files = ", ".join(dialect.files) if isinstance(dialect, LoadedDialect) else ""
    if dialect.name not in bundled_names():
        return f"'{dialect.name}' is from {files or 'a plugin'}."
    if files:
        return f"'{dialect.name}' is bundled. The ops that pyopt lacks are from {files}."
    return f"'{dialect.name}' is bundled." + " More of its ops are defined as they are met." * bool(dialect.find_op)


def _of_ops(dialect: Dialect) -> Iterator[_Finding]:
    for mnemonic in dialect.mnemonics():
        op = dialect.op(mnemonic)
        sketch = dialect.op_sketches[mnemonic] if isinstance(dialect, LoadedDialect) and op.is_loaded else None
        yield (_KNOWN, "", mnemonic) if has_syntax(op) else (_CARRIED, _why_carried(op, sketch), mnemonic)
        if op.effects is None and op.find_effects is None and not op.is_terminator:
            yield _EFFECTS, "its effects are not stated", mnemonic
        if sketch and sketch["properties"] and storage_of(op) is None:
            yield _BYTECODE, "its properties are encoded in C++", mnemonic
        yield from [(_UNCHECKED, what, mnemonic) for what in dict.fromkeys(_unchecked(sketch) if sketch else ())]


def _why_carried(op: OpDef, sketch: OpSketch | None) -> str:
    if op.syntax is not None:
        return _without_name(syntax_fault(op) or "")
    return sketch["obstacle"] if sketch else "it has only generic form" if op.defined else "it is only described"


def _without_name(fault: str) -> str:
    """So that all which have one fault are listed together."""
    problem = fault.partition("' ")[2]
    return "its syntax " + ("is ambiguous for an LALR parser" if problem.startswith("is ambiguous") else problem)


def _unchecked(sketch: OpSketch) -> Iterator[str]:
    if not sketch["has_parts"]:
        yield "everything"
        return
    yield from sketch["unchecked"]
    for value in (*sketch["operands"].values(), *sketch["results"].values()):
        if not is_readable(value["test"]):
            yield f"the constraint '{value['summary']}'"
    for kind in sketch["properties"].values():
        if not is_readable(kind.get("test", TRUE)):
            yield f"the constraint '{kind['summary']}'"
    yield from [message.removeprefix("failed to verify ") for message, rule in sketch["rules"] if not is_readable(rule)]


def _passed_over(dialect: Dialect) -> Iterator[_Finding]:
    for sketch in dialect.files.values() if isinstance(dialect, LoadedDialect) else ():
        yield from [(_UNKNOWN, "its record has a shape that pyopt does not know", n) for n in sketch["passed_over"]]


def _of_records(dialect: Dialect) -> Iterator[_Finding]:
    sketches = dialect.record_sketches if isinstance(dialect, LoadedDialect) else {}
    for key in sorted({*dialect.records, *sketches}):
        if dialect.record(key):
            yield _RECORDS, "", key
        elif isinstance(dialect, LoadedDialect):
            yield _KEPT, sketches[key]["obstacle"] or _without_name(dialect.obstacles[key]), key
