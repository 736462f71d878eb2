"""Puts ops that were read as an earlier release wrote them into today's state, by the histories of their dialects."""

from __future__ import annotations

from pyopt.analysis.validity import keeps_rules
from pyopt.definitions.history import history_of
from pyopt.definitions.ops import OpDef
from pyopt.ir.diagnostics import Diagnostic
from pyopt.ir.elements import DenseResourceAttr, OpaqueElementsAttr
from pyopt.ir.interned import Interned
from pyopt.ir.operations import Operation
from pyopt.ir.values import Value
from pyopt.syntax.attributes.file_scope import LOADED, FileScope
from pyopt.syntax.formats.reading import is_unread
from pyopt.syntax.op_templates import OpTemplate
from pyopt.syntax.reader.op_grammars import prefixed


def upgrade(root: Operation, scope: FileScope) -> None:
    """What cannot be upgraded is left for the verifier, unless all that is wrong is a property without its data."""
    for op in list(root.walk()):
        if op.carried is not None or op.definition.is_stand_in or (op.block is None and op is not root):
            continue
        if not op.definition.known:
            _rename(op, scope)
        elif op.definition.defined:
            _bring_up_to_date(op)
        if op.definition.has_parts and (name := _unread_property(op)):
            op.definition = op.definition.stand_in()
            scope.warn_once(op.name, "is left as it is", Diagnostic("error", f"cannot read its property '{name}'", op))
        elif op.definition.is_stand_in:
            scope.warn_once(op.name, "is left as it is", Diagnostic("error", "it is in an earlier release's form", op))


def _bring_up_to_date(op: Operation) -> None:
    if history := history_of(op.name):
        history.bring_up_to_date(op)


def _rename(op: Operation, scope: FileScope) -> None:
    """To the first successor whose rules it keeps."""
    before = op.definition, op.name, op.properties, op.attributes
    history = history_of(name := prefixed(op.name))
    for successor in history.successors(name) if history and (scope.is_old or history.in_any_file) else ():
        if is_turned_off(successor, scope):
            continue
        op.definition, op.name = successor, successor.name
        op.properties, op.attributes = successor.sort_attributes(op.properties, op.attributes)
        _bring_up_to_date(op)
        if op.definition.defined and keeps_rules(op):
            return
        op.definition, op.name, op.properties, op.attributes = before


def is_turned_off(definition: OpDef, scope: FileScope) -> bool:
    if definition.is_loaded and LOADED in scope.carried_dialects:
        return True
    return definition.dialect is not None and definition.dialect.name in scope.carried_dialects


def may_be_valid(template: OpTemplate) -> bool:
    """Whether the types and properties of an op in an old form are right for today's, as far as its own text tells."""
    if template.regions or template.successors or template.finish:
        return True
    operands = tuple(map(Value, template.operand_types))
    return keeps_rules(
        Operation(template.definition, operands, template.result_types, template.properties, template.attributes)
    )


def _unread_property(op: Operation) -> str | None:
    for name, kind in op.definition.properties.items():
        value = op.properties.get(name)
        if value is not None and not kind.accepts(value) and (is_unread(value) or _lacks_numbers(value)):
            return name
    return None


def _lacks_numbers(value: Interned) -> bool:
    """As a constant does that was elided."""
    return any(isinstance(part, DenseResourceAttr | OpaqueElementsAttr) for part in (value, *value.children))
