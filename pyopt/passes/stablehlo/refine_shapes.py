"""`--stablehlo-refine-shapes`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pyopt.analysis.effects import own_effects
from pyopt.analysis.verifier import verify
from pyopt.definitions.integers import MAX_SEEN, constant_integers, is_sizes
from pyopt.dialects import stablehlo as hlo
from pyopt.dialects.builtin import CAST
from pyopt.dialects.func import CALL, RETURN
from pyopt.dialects.stablehlo.common import SHAPES
from pyopt.dialects.stablehlo.shape_operands import check_shape_operands
from pyopt.dialects.stablehlo.shapes import is_static
from pyopt.ir.attributes import Attribute
from pyopt.ir.diagnostics import PassError, PyoptError
from pyopt.ir.operations import Operation
from pyopt.ir.symbols import SymbolTables, symbol_name
from pyopt.ir.types import FunctionType
from pyopt.passes.stablehlo.check_shape_assertions import broken_assertion
from pyopt.passes.stablehlo.conventions import OPERAND_WRAPPER, call_target, entry_function, erase_dead_ops, is_named_in
from pyopt.passes.stablehlo.dynamic_calls import static_form
from pyopt.passes.stablehlo.specializations import Context, Specialization, Specializations, drop_arguments
from pyopt.pipeline.passes import Pass
from pyopt.rewriting.refinement import Refiner
from pyopt.rewriting.rewriter import Rewriter
from pyopt.running.folding import evaluate_constants

Work = Iterator[Context]
"""Refines something, and pauses at each call, until its callee has been refined."""


@dataclass(frozen=True, kw_only=True)
class RefineShapes(Pass):
    """Spread what is known of shapes through the entry function and all that it calls."""

    name = "stablehlo-refine-shapes"
    anchor = "builtin.module"

    def run(self, module: Operation) -> bool:
        if (entry := entry_function(module)) is None:
            return False
        refiner = _Refiner(module, entry if is_named_in(module, entry) else None)
        try:
            refiner.run(entry)
            if refiner.changed:
                verify(module)  # Sizes that were dynamic may turn out to clash, which is the program's fault.
        except PyoptError as error:
            if refiner.broken is None:
                raise
            raise refiner.broken.note(f"it follows that {error.message}", error.diagnostic.op) from None
        self.count("functions specialized", len(refiner.copies.made))
        return refiner.changed or bool(refiner.copies.made)


class _Refiner(Refiner[Context]):
    """Adds what exporters agree on: a copy of each callee for its arguments, and custom calls with a meaning."""

    def __init__(self, module: Operation, pinned: Operation | None) -> None:
        super().__init__(SHAPES)
        self.pinned = pinned
        """The entry, if it has callers: then its results keep their types."""
        self.copies = Specializations(module)
        self.symbols = SymbolTables()
        self.harmless: set[Operation] = set()
        """The calls that have no effect."""
        self.broken: PassError | None = None
        """The first shape assertion that fails. It explains any error that follows."""

    def run(self, entry: Operation) -> None:
        """The functions in progress are on a stack of its own, since calls may nest deeply."""
        active = {entry: self.function(Specialization(entry))}
        while active:
            context = next(active[next(reversed(active))], None)
            if context is None:
                active.popitem()
            elif context.function in active:
                raise PassError(
                    f"Function {symbol_name(context.function)} is being refined recursively", context.function
                )
            elif context not in self.copies.made:
                active[context.function] = self.function(self.copies.copy(context), context)
        self.finish()
        for function in (entry, *[made.function for made in self.copies.made.values()]):
            self.changed |= erase_dead_ops(function, self.harmless)
        self.copies.finish()

    def function(self, target: Specialization, context: Context | None = None) -> Work:
        function, body = target.function, target.function.body
        if context is not None:
            self.bind_arguments(function, context)
        yield from self.block(body)
        is_returning = body.terminator.definition is RETURN
        results = body.terminator.operand_types if is_returning else function["function_type"].results
        function["function_type"] = FunctionType(body.argument_types, results)
        target.is_pure = all(op in self.harmless or own_effects(op) == [] for op in function.regions[0].walk())

    def bind_arguments(self, function: Operation, context: Context) -> None:
        body, dropped = function.body, {index for index, _ in context.dimensions}
        rewriter = Rewriter(body, body.first, function)
        rewriter.replace_all(
            {body.arguments[i]: rewriter.constant(value, dialect=hlo.stablehlo) for i, value in context.dimensions}
        )
        for argument, type_ in zip(body.arguments, context.types, strict=True):
            self.retype(argument, type_)
        body.erase_arguments(dropped)
        drop_arguments(function, dropped)

    def accepts_any(self, user: Operation) -> bool:
        if user.definition in (CALL, hlo.COMPOSITE):
            return self.copies.callee(user) is not None
        return super().accepts_any(user) or (user.definition is RETURN and user.parent_op is not self.pinned)

    def evaluate(self, op: Operation, constants: Sequence[Attribute]) -> Sequence[Attribute] | None:
        """A dynamic op is left for `--stablehlo-canonicalize-dynamism`."""
        is_left = op.regions or op.definition.seen_operands or op.definition is hlo.OPTIMIZATION_BARRIER
        return None if is_left else evaluate_constants(op, constants, MAX_SEEN)

    def visit(self, op: Operation) -> Work:
        if callee := self.copies.callee(op):
            yield from self.call(op, callee)
        elif call_target(op) is not None:
            self.custom_call(op)
        elif op.definition is CAST and len(op.operands) == len(op.results) == 1:
            if any(map(self.accepts_any, op.result.uses)):
                self.bypass(op)
        else:
            if op.definition is hlo.WHILE:
                self.forward_invariants(op)
            yield from super().visit(op)

    def forward_invariants(self, loop: Operation) -> None:
        """A size that goes round a loop unchanged is the same constant inside it and after it."""
        cond, body = (region.entry for region in loop.regions)
        for index, (start, last) in enumerate(zip(loop.operands, body.terminator.operands, strict=False)):
            if last is body.arguments[index] and is_sizes(start.type) and constant_integers(start) is not None:
                for value in (cond.arguments[index], last, loop.results[index]):
                    if any(user is not body.last for user in value.uses):
                        self.replace(value, start)

    def custom_call(self, op: Operation) -> None:
        if call_target(op) == OPERAND_WRAPPER and op.operands and len(op.results) == 1:
            self.bypass(op)
            return
        self.broken = self.broken or broken_assertion(op)
        if not all(map(is_static, op.result_types)):
            check_shape_operands(op)
        self.refine(op)
        if (static := static_form(op, self.symbols)) is not None:
            for result, value in zip(op.results, static.results, strict=True):
                self.replace(result, value)
            self.harmless.add(op)
            self.refine(static)

    def call(self, op: Operation, callee: Operation) -> Work:
        context = self.copies.context(op, callee)
        yield context
        target, dropped = self.copies.made[context], {index for index, _ in context.dimensions}
        self.copies.retarget(op, target)
        Rewriter().erase_operands(op, dropped)
        drop_arguments(op, dropped)
        returned = target.function.body.terminator.operands
        for result, value in zip(op.results, returned, strict=True):
            self.retype(result, value.type)
        if op.definition is CALL:
            self.use_constants(
                op, [value.constant if is_sizes(value.type) else None for value in returned], hlo.stablehlo
            )
            if target.is_pure:
                self.harmless.add(op)

    def bypass(self, cast: Operation) -> None:
        """`cast` changes only the type of its first operand. Its users take that operand, if it says no less."""
        source, result = cast.operands[0], cast.result
        if SHAPES.agree(source.type, result.type) and SHAPES.merge(result.type, source.type) is source.type:
            self.replace(result, source)
            self.harmless.add(cast)
