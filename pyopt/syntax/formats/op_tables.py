"""One small LALR table for each op or record that a file uses. Those with the same rules share it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from pyopt.definitions.namespaces import Namespace
from pyopt.ir.diagnostics import DefinitionError, FaultyGrammar
from pyopt.syntax.attributes.numbers import read_signed
from pyopt.syntax.lalr.callbacks import Callbacks
from pyopt.syntax.lalr.tables import Table, grammar, needed_by
from pyopt.syntax.op_templates import Parameter

START = "syntax"
CALLBACKS: dict[str, Any] = {
    "argument": Parameter,
    "annotated_type": lambda *parts: Parameter(None, *parts),
    "bare_type": lambda type_: Parameter(None, type_),
    "signed": read_signed,
}
"""For the rules of `grammar/operations.lark`."""


def table_for(title: str, rules: str, dialects: Iterable[Namespace | None], callbacks: Callbacks) -> Table:
    """`rules` define `START`. They may use those of `dialects`, of operations.lark and of directives.lark."""
    own = [grammar(dialect.name) if dialect.grammar is None else dialect.grammar for dialect in dialects if dialect]
    text = "\n".join([grammar("tokens"), needed_by(rules, grammar("operations", "directives"), *own), rules, ""])
    try:
        return Table(text, [START], {**CALLBACKS, **callbacks})
    except FaultyGrammar as fault:
        raise DefinitionError(f"the syntax of '{title}' is ambiguous or faulty: {fault}") from None
