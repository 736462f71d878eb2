"""`--buffer-results-to-out-params`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial

from pyopt.analysis.allocations import base_of, is_allocation
from pyopt.analysis.references import is_hidden
from pyopt.definitions.interfaces import LoopLike
from pyopt.dialects import memref
from pyopt.dialects.bufferization.builder import BufferBuilder, memref_type, row_major
from pyopt.dialects.memref.views import surely_is
from pyopt.dialects.shared.functions import parameter_attributes, set_signature, signature
from pyopt.dialects.shared.shaped.retyping import cast_to
from pyopt.ir.attributes import UNIT
from pyopt.ir.diagnostics import Diagnostic, emit
from pyopt.ir.limits import deep_recursion
from pyopt.ir.operations import Operation
from pyopt.ir.symbols import symbol_name
from pyopt.ir.types import MemRefType
from pyopt.ir.values import BlockArgument, Value, replace_values
from pyopt.passes.buffers.callers import Callers, returns_of
from pyopt.passes.buffers.sharing import (
    Contract,
    Family,
    Sharing,
    lending_functions,
    loan_of,
    memrefs,
    returned_families,
)
from pyopt.pipeline.passes import Pass, option

Sizes = Sequence[int]
"""The arguments that are the dynamic sizes of a result."""


@dataclass(frozen=True, kw_only=True)
class BufferResultsToOutParams(Pass):
    """Have each private function write its memref results into buffers that its callers pass."""

    name = "buffer-results-to-out-params"
    anchor = "builtin.module"
    add_result_attr: bool = option(False, help="Mark each new argument with bufferize.result.")
    hoist_static_allocs: bool = option(True, help="Compute into the argument, in place of a new buffer and a copy.")
    hoist_dynamic_allocs: bool = option(False, help="Do so too for a buffer whose sizes are arguments.")
    modify_public_functions: bool = option(False, help="Change public functions too.")

    def run(self, root: Operation) -> bool:
        callers = Callers(root)
        functions = [unit for group, _ in callers.groups() for unit in group if self._is_chosen(unit, callers)]
        with deep_recursion():
            functions = _without_telling_aliases(functions, callers)
        plans = {function: self._sizes(function, callers) for function in functions}
        for function, sizes in plans.items():
            b = BufferBuilder(_alignment_of_results(function))
            for call in callers.calls.get(function, ()):
                _pass_buffers(b.stand_before(call), call, sizes)
        for function in plans:
            self._take_buffers(function)
        return bool(plans)

    def _is_chosen(self, unit: Operation, callers: Callers) -> bool:
        if not callers.may_retype(unit) or not (self.modify_public_functions or is_hidden(unit, callers.root)):
            return False
        return any(isinstance(type_, MemRefType) for type_ in signature(unit).results)

    def _sizes(self, function: Operation, callers: Callers) -> dict[int, Sizes]:
        """For each memref result. It is an error if a caller cannot allocate one."""
        found, calls = dict[int, Sizes](), callers.calls.get(function)
        for index, type_ in enumerate(signature(function).results):
            if not isinstance(type_, MemRefType):
                continue
            if not surely_is(row_major(type_), type_):
                raise function.error("cannot create out param for result with unsupported layout map")
            made = self._hoisted(function, index)
            if type_.element_count is None and made is None and calls:
                raise calls[0].error("cannot create out param for dynamically shaped result")
            found[index] = [size.index for size in (made.operands if made else ()) if isinstance(size, BlockArgument)]
        return found

    def _hoisted(self, function: Operation, index: int) -> Operation | None:
        """The allocation in whose place the caller's buffer can be."""
        returned = {op.operands[index] for op in returns_of(function)}
        made = returned.pop().produced_by(memref.ALLOC) if len(returned) == 1 else None
        if made is None or made.block is not function.body or made["symbolOperands"]:
            return None
        if any(user.definition is memref.DEALLOC for user in made.result.uses):
            return None
        if not made.operands:
            return made if self.hoist_static_allocs else None
        are_arguments = all(isinstance(size, BlockArgument) for size in made.operands)
        return made if self.hoist_dynamic_allocs and are_arguments else None

    def _take_buffers(self, function: Operation) -> None:
        type_, b = signature(function), BufferBuilder()
        moved = [index for index, result in enumerate(type_.results) if isinstance(result, MemRefType)]
        kept = [index for index, result in enumerate(type_.results) if not isinstance(result, MemRefType)]
        if function.regions[0].blocks:
            outs = {index: function.body.add_argument(type_.results[index], function.location) for index in moved}
            hoisted = {made.result: outs[index] for index in moved[::-1] if (made := self._hoisted(function, index))}
            replace_values(dict[Value, Value](hoisted.items()))
            for old in hoisted:
                old.op.erase()
            sharing = Sharing(
                function, lambda call: Contract([False] * len(call.results)) if call.definition.is_call else None
            )
            for op in returns_of(function):
                _write_results(b.stand_before(op), [(op.operands[index], outs[index]) for index in moved], sharing)
                op.set_operands([op.operands[index] for index in kept])
        inputs = parameter_attributes(function, "arg_attrs", len(type_.inputs))
        results = parameter_attributes(function, "res_attrs", len(type_.results))
        mark = {"bufferize.result": UNIT} if self.add_result_attr else {}
        set_signature(
            function,
            [*type_.inputs, *[type_.results[index] for index in moved]],
            [type_.results[index] for index in kept],
            [*inputs, *[results[index].updated(mark) for index in moved]],
            [results[index] for index in kept],
        )


def _write_results(b: BufferBuilder, pairs: Sequence[tuple[Value, Value]], sharing: Sharing) -> None:
    """A buffer that was surely the caller's to free is freed here."""
    for result, out in pairs:
        if result is not out:
            b.copy(result, out)
    for base in dict.fromkeys([sharing.base(result) for result, _ in pairs]):
        family = sharing.family(base)
        is_sole = family.allocations == 1 and not (family.is_manual or family.is_foreign or family.keeper)
        if is_sole and is_allocation(base) and base.parent_block is b.block:
            b.create(memref.DEALLOC, base)


def _alignment_of_results(function: Operation) -> int:
    """The function and its callers may count on it."""
    makers = [base_of(value).produced_by(memref.ALLOC) for op in returns_of(function) for value in op.operands]
    return max([made["alignment"] or 0 for made in makers if made], default=0)


def _pass_buffers(b: BufferBuilder, call: Operation, sizes: dict[int, Sizes]) -> None:
    outs: dict[Value, Value] = {}
    for index, arguments in sizes.items():
        type_ = memref_type(call.results[index])
        buffer = b.allocate(row_major(type_), [call.operands[argument] for argument in arguments])
        outs[call.results[index]] = cast_to(b, buffer, type_)
    replace_values(outs)
    call.set_operands([*call.operands, *outs.values()])
    call.set_results([result for result in call.results if result not in outs])
    for name in ("arg_attrs", "res_attrs"):
        call.set_attr(name, None)


def _without_telling_aliases(functions: Sequence[Operation], callers: Callers) -> list[Operation]:
    """A copy cannot stand for a result that may be an argument or a global, if either may be written afterwards."""
    lending = lending_functions(callers)
    sharing_of = cache(lambda unit: Sharing(unit, partial(loan_of, callers, lending)))
    returned_by = cache(lambda unit: returned_families(unit, sharing_of(unit)))
    changed = set(functions)
    pending = [function for function in reversed(functions) if function in lending]
    while pending:
        function = pending.pop()
        is_foreign = any(family.is_foreign for family in returned_by(function))
        for call in callers.calls[function]:
            unit = next(op for op in call.ancestors() if op.definition.is_isolated)
            handed_on = set() if unit in changed else returned_by(unit)
            if function in changed and _shows_alias(call, sharing_of(unit), handed_on, is_foreign):
                message = f"@{symbol_name(function)} keeps its results: a copy would not show what is written later"
                emit(Diagnostic("warning", message, call))
                changed.remove(function)
                pending += [callee for op in function.walk() if (callee := callers.callees.get(op)) in lending]
    return [function for function in functions if function in changed]


def _shows_alias(call: Operation, sharing: Sharing, handed_on: set[Family], is_foreign: bool) -> bool:
    """What is `handed_on` reaches callers who may write to it. A result that `is_foreign` may have other names."""
    repeats = [op for op in call.ancestors() if LoopLike.of(op) or any(len(r.blocks) > 1 for r in op.regions)]
    since = min([sharing.spans.get(op, (0, 0))[0] for op in (call, *repeats)])
    return any(
        family in handed_on or (sharing.last_foreign_write if is_foreign else family.last_write) > since
        for family in [sharing.family(result) for result in memrefs(call.results) if result.is_used]
    )
