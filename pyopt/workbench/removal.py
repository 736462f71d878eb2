"""Takes ops out of a module that is being reduced, and mends what used them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from pyopt.ir.attributes import NO_ATTRIBUTES, ArrayAttr, TypeAttr
from pyopt.ir.diagnostics import PassError
from pyopt.ir.operations import Operation
from pyopt.ir.symbols import SymbolTables, symbol_name
from pyopt.ir.traits import Trait
from pyopt.ir.types import UNKNOWN_TYPE, FunctionType, Type
from pyopt.ir.values import Value
from pyopt.rewriting.builder import Builder
from pyopt.rewriting.references import possible_targets


def is_function(op: Operation) -> bool:
    return op.definition.defined and op.definition.has(Trait.CALLABLE) and bool(op.regions[0].blocks)


def may_end_block(op: Operation) -> bool:
    """Whether `op` is a terminator, or is unknown and stands where one would."""
    parent = op.parent_op
    if op.definition.defined or op.definition.is_terminator or parent is None:
        return op.definition.is_terminator
    return op.next is None and not (op.results or op.regions or parent.definition.is_symbol_table or symbol_name(op))


def update_signature(function: Operation) -> None:
    """Make a function's type say what its body now takes and returns."""
    exits = [
        block.last for block in function.regions[0].blocks if block.last and block.last.definition.has(Trait.RETURN)
    ]
    old = getattr(function.properties["function_type"], "value", None)
    assert isinstance(old, FunctionType)
    new = FunctionType(function.body.argument_types, exits[0].operand_types if exits else old.results)
    function.set_attr("function_type", TypeAttr(new))
    for name, before, after in (("arg_attrs", old.inputs, new.inputs), ("res_attrs", old.results, new.results)):
        stated = function.properties.get(name)
        if isinstance(stated, ArrayAttr) and len(before) != len(after):
            padding = (NO_ATTRIBUTES,) * (len(after) - len(before))
            function.set_attr(name, ArrayAttr(stated.elements + padding) if padding else None)


class Remover:
    def __init__(self, module: Operation) -> None:
        symbols = SymbolTables()
        self.module = module
        self.referrers: defaultdict[Operation, list[Operation]] = defaultdict(list)
        for user in module.walk():
            for target in possible_targets(user, symbols):
                self.referrers[target].append(user)
        self._arguments: dict[tuple[Operation, Type], Value] = {}

    def remove(self, ops: Iterable[Operation]) -> None:
        """With each op go those that name it, and those that use a result whose type is not known."""
        doomed: dict[Operation, None] = {}
        pending = list(ops)
        while pending:
            op = pending.pop()
            if op not in doomed and op is not self.module and not may_end_block(op):
                doomed[op] = None
                pending += [user for inner in op.walk() for user in self.referrers.get(inner, ())]
                pending += [user for result in op.results if result.type is UNKNOWN_TYPE for user in result.uses]
        firsts = {op: op.operands[:1] for op in doomed}
        for inner in [inner for op in doomed for inner in op.walk()]:
            inner.set_operands(())
        for op in doomed:
            for result in op.results:
                if result.uses:
                    result.replace_all_uses_with(self._replacement(result, op, firsts))
        for op in doomed:
            op.destroy()

    def _replacement(self, value: Value, op: Operation, firsts: dict[Operation, tuple[Value, ...]]) -> Value:
        if value.type is not UNKNOWN_TYPE:
            return self.stand_in(value.type, op)
        for _ in firsts:  # Only the command can tell whether what the op was computed from will do.
            if not (operands := firsts[op]):
                break
            source = operands[0].defining_op
            if source is None or source not in firsts:
                return operands[0]
            op = source
        raise PassError("nothing can stand for a value of unknown type", op)

    def stand_in(self, type_: Type, op: Operation) -> Value:
        """A value of that type which can be used in place of `op`: an argument if possible, else an empty cast."""
        function = next((outer for outer in op.ancestors() if outer.definition.is_isolated or outer.carried), None)
        if function is None or not is_function(function):
            return Builder.before(op).create("builtin.unrealized_conversion_cast", result_types=[type_]).result
        if (function, type_) not in self._arguments:
            found: Value | None = next((a for a in function.body.arguments if a.type is type_), None)
            if found is None and not self.referrers.get(function):
                found = function.body.add_argument(type_)
                update_signature(function)
            if found is None:
                builder = Builder(function.body, function.body.first)
                found = builder.create("builtin.unrealized_conversion_cast", result_types=[type_]).result
            self._arguments[function, type_] = found
        return self._arguments[function, type_]
