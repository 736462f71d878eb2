"""The tables for statements, for the generic form, and for the custom forms of each dialect."""

from __future__ import annotations

from functools import cache
from typing import Any

from pyopt.definitions.dialects import Dialect
from pyopt.definitions.ops import OpDef
from pyopt.definitions.registry import lookup
from pyopt.ir.attributes import Attribute, DictionaryAttr
from pyopt.ir.diagnostics import Malformed, did_you_mean
from pyopt.ir.strings import unquote
from pyopt.ir.types import Type
from pyopt.syntax.attributes.numbers import read_signed
from pyopt.syntax.formats.op_formats import format_of
from pyopt.syntax.lalr.tables import Table, grammar
from pyopt.syntax.op_templates import Label, OpTemplate, Parameter, RegionTemplate, Slot, function_type
from pyopt.syntax.print_templates import BARE_PROPERTIES

_CALLBACKS: dict[str, Any] = {
    "argument": Parameter,
    "annotated_type": lambda *parts: Parameter(None, *parts),
    "bare_type": lambda type_: Parameter(None, type_),
    "label": Label,
    "signed": read_signed,
}


@cache
def statement_table() -> Table:
    starts = ["head", "generic", "label", "alias", "metadata"]
    return Table(grammar("tokens", "operations", "statements"), starts, _CALLBACKS)


def has_syntax(definition: OpDef) -> bool:
    return definition.rule is not None or definition.syntax is not None


class _DialectGrammar:
    def __init__(self, dialect: Dialect) -> None:
        self._rules: dict[str, str] = {}
        self._keywords: dict[str, str] = {}
        self.starts = {
            op: op.rule or format_of(op).rule(self._define, self._keyword)
            for op in (*dialect.ops.values(), *dialect.old_spellings.values())
            if has_syntax(op)
        }
        text = "\n".join(
            [
                grammar("tokens", "operations"),
                grammar(dialect.name) if dialect.grammar is None else dialect.grammar,
                *[f'{name}: "{word}"' for word, name in self._keywords.items()],
                *[f"{name}: {body}" for body, name in self._rules.items()],
            ]
        )
        self.table = Table(text, sorted(set(self.starts.values())), _CALLBACKS)

    def _define(self, body: str) -> str:
        return self._rules.setdefault(body, f"format_{len(self._rules)}")

    def _keyword(self, word: str) -> str:
        """Lark would name the terminal for a word like `type` after the word, which may be taken."""
        if word.upper() in ("TYPE", "ATTRIBUTE", "DICTIONARY", "LOCATION", "REGION"):
            return self._keywords.setdefault(word, f"_KEYWORD_{len(self._keywords)}")
        return '"' + word.replace("\\", "\\\\").replace('"', '\\"') + '"'


_grammars: dict[Dialect, _DialectGrammar] = {}


def custom_rule(definition: OpDef) -> tuple[Table, str]:
    """The table and start rule for the custom syntax of an op that has one."""
    dialect = definition.dialect
    assert dialect is not None
    if dialect not in _grammars or definition not in _grammars[dialect].starts:
        _grammars[dialect] = _DialectGrammar(dialect)
    return _grammars[dialect].table, _grammars[dialect].starts[definition]


def custom_template(definition: OpDef, children: list[Any]) -> OpTemplate:
    template: OpTemplate = definition.parse(*children) if definition.parse else format_of(definition).read(children)
    return template


def suggestion(definition: OpDef) -> str:
    return did_you_mean(definition.name, list(getattr(definition.dialect, "ops", ())))


def generic_definition(quoted_name: str) -> OpDef:
    name = unquote(quoted_name)
    if not name or "\0" in name:
        raise Malformed("null character not allowed in operation name" if name else "empty operation name is invalid")
    definition = lookup(name)
    if not definition.known and definition.dialect and definition.dialect.complete:
        raise Malformed(
            f"unregistered operation '{name}' found in dialect ('{definition.dialect.name}') "
            f"that does not allow unknown operations{suggestion(definition)}"
        )
    return definition


def generic_template(definition: OpDef, children: list[Any]) -> OpTemplate:
    """From the children of the rule `generic`."""
    operands: list[Slot] | None
    properties: Attribute | None
    type_: Type
    operands, successors, properties, regions, attributes, type_ = children
    signature = function_type(type_)
    if len(operands or ()) != len(signature.inputs):
        count = len(operands or ())
        raise Malformed(f"expected {count} operand type{'s' * (count != 1)} but had {len(signature.inputs)}")
    if properties is not None and not isinstance(properties, DictionaryAttr):
        if definition.defined:
            raise Malformed(f"invalid properties {properties} for op {definition.name}: expected a dictionary")
        properties = DictionaryAttr.of({BARE_PROPERTIES: properties})
    return OpTemplate(
        definition,
        operands or (),
        signature.inputs,
        signature.results,
        properties=properties,
        attributes=attributes,
        regions=[RegionTemplate(slot) for slot in regions or ()],
        successors=successors or (),
    )
