"""python scripts/dialect_pages.py: writes docs/dialects/, a reference page for each dialect, from its records."""

import textwrap
from collections import Counter
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from pyopt.definitions import bufferizing
from pyopt.definitions.constraints import Derived, SameType, Variadic
from pyopt.definitions.registry import bundled_names, find_dialect
from pyopt.dialects.tf.records import SIGNATURES, records
from pyopt.dialects.torch.op_table import mnemonics
from pyopt.dialects.torch.records import Kernel, find_op
from pyopt.ir.traits import Trait

FOLDER = Path(__file__).parent.parent / "docs" / "dialects"
NOTICE = "Generated from the records by `python scripts/dialect_pages.py`."
TOLD_BY_EFFECTS = Trait.PURE | Trait.RECURSIVE_EFFECTS


def listed(descriptions):
    """Neighbours that have one description share it."""
    runs = groupby(descriptions.items(), key=itemgetter(1))
    return "; ".join([f"{quoted(name for name, _ in run)}: {text}" for text, run in runs])


def quoted(names):
    return ", ".join([f"`{name}`" for name in names])


def values(constraints, variables):
    def describe(name, constraint):
        each = constraint.each if isinstance(constraint, Variadic) else constraint
        text = f"{'optional ' if constraint.optional else ''}{constraint.summary}".replace(" of any type values", "")
        if isinstance(each, SameType):
            first = variables.setdefault(each, name)
            return text if first == name else f"as `{first}`"
        if isinstance(each, Derived) and each.source in variables:
            return f"{text}, derived from `{variables[each.source]}`"
        return text

    return listed({name: describe(name, constraint) for name, constraint in constraints.items()})


def properties(specs):
    def describe(spec):
        if spec.notation == "word":
            return f"{'optionally ' if spec.optional else ''}one of {', '.join(spec.detail)}"
        if spec.usual is not None:
            return f"{spec.summary}, by default `{spec.usual}`"
        return f"{'optional ' if spec.optional else ''}{spec.summary}"

    return listed({name: describe(spec) for name, spec in specs.items()})


def effects(definition):
    if definition.find_effects:
        return "depend on the op"
    if definition.effects is None:
        return "any"
    stated = [f"{action}s {f'`{on}`' if on else 'anything'}" for action, on in definition.effects]
    stated += ["those of its regions"] if definition.is_recursive else []
    if stated or not definition.has(Trait.PURE):
        return ", ".join(stated) or "none"
    return "none, and speculatable" + (" where it is surely defined" if definition.speculation_test else "")


def code(syntax):
    return f"``` {' '.join(syntax.split())} ```"


def op_facts(definition, usual_effects):
    variables = {}
    traits = [trait.name.lower().replace("_", " ") for trait in definition.traits & ~TOLD_BY_EFFECTS]
    own = {name: spec for name, spec in definition.properties.items() if name not in definition.size_properties}
    # The roles for buffers are stated on first use, so they would be there or not by what has run.
    roles = [f"`{kind.__name__}`" for kind in definition.interfaces if kind.__module__ != bufferizing.__name__]
    facts = {
        "Syntax": code(definition.syntax) if definition.syntax else "irregular" if definition.rule else "",
        "Operands": values(definition.operands, variables),
        "Results": values(definition.results, variables),
        "Properties": properties(own),
        "Regions": quoted(definition.regions),
        "Successors": quoted(definition.successors),
        "Effects": "" if effects(definition) == usual_effects else effects(definition),
        "Traits": ", ".join([*traits, *roles]),
    }
    return "\n".join([f"- {title}: {text}" for title, text in facts.items() if text])


def summaries(family):
    by_summary = {}
    for definition in family:
        by_summary.setdefault(definition.summary, []).append(definition.name.partition(".")[2])
    if len(by_summary) == 1:
        return family[0].summary
    return "\n".join([f"{quoted(names)}: {summary}" for summary, names in by_summary.items() if summary])


def op_sections(defined):
    """Ops that differ only in what they compute share a section."""
    ((usual_effects, _),) = Counter(map(effects, defined)).most_common(1)
    families = {}
    for definition in defined:
        families.setdefault(op_facts(definition, usual_effects), []).append(definition)
    yield "## Ops"
    yield f"Effects, unless an op states others: {usual_effects}. An op without a syntax has only generic form."
    for facts, family in families.items():
        yield from filter(None, [f"### {quoted(op.name for op in family)}", summaries(family), facts])


def record_section(record):
    facts = {"Syntax": record.syntax and code(record.syntax), "Parameters": properties(record.parameters)}
    lines = [f"- {title}: {text}" for title, text in facts.items() if text]
    return "\n\n".join(filter(None, [f"### `{record.sigil}{record.dialect}.{record.mnemonic}`", "\n".join(lines)]))


def kernel_sections():
    """The ops of the table have one syntax, and so are only listed."""
    yield "## PyTorch's own ops"
    yield "Each has the operands of its schema in PyTorch, and is written `%a, %b : types -> result types`."
    for title, runs in (("With a meaning", True), ("Without one", False)):
        names = [f"`{name}`" for name in mnemonics() if (find_op(name).meaning is not None) == runs]
        yield f"### {title}"
        yield textwrap.fill(", ".join(names), 120)


def defined_count(dialect):
    stated = [op for op in dialect.ops.values() if op.defined and Kernel not in op.interfaces]
    return len(stated) + len(mnemonics()) * (dialect.name == "torch")


def page(dialect):
    if dialect.name == "tf":  # It makes a record only when asked.
        records(" ".join(SIGNATURES))
    defined = [op for _, op in sorted(dialect.ops.items()) if op.defined and Kernel not in op.interfaces]
    parts = [f"# `{dialect.name}`", NOTICE]
    if defined:
        parts += op_sections(defined)
    if dialect.name == "torch":
        parts += kernel_sections()
    if dialect.records:
        parts += ["## Types and attributes", *[record_section(record) for _, record in sorted(dialect.records.items())]]
    return "\n\n".join(parts) + "\n" if len(parts) > 2 else None


def pages():
    """The text of each file, by its name."""
    dialects = [find_dialect(name) for name in sorted(bundled_names())]
    found = {dialect: text for dialect in dialects if (text := page(dialect))}
    rows = [f"| [`{d.name}`]({d.name}.md) | {defined_count(d)} | {len(d.records)} |" for d in found]
    heading = ["# Reference", "", NOTICE, "", "| Dialect | Defined ops | Types and attributes |", "|---|---:|---:|"]
    return {"README.md": "\n".join([*heading, *rows, ""])} | {f"{d.name}.md": text for d, text in found.items()}


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for stale in FOLDER.glob("*.md"):
        stale.unlink()
    for name, text in pages().items():
        (FOLDER / name).write_text(text, encoding="utf-8")
