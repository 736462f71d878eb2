"""`--ownership-based-buffer-deallocation`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial

from pyopt.analysis.allocations import is_allocation
from pyopt.dialects import bufferization
from pyopt.dialects.bufferization.builder import BufferBuilder, memref_type
from pyopt.dialects.shared.functions import parameter_attributes, set_signature, signature
from pyopt.dialects.shared.shaped.computing import size_of
from pyopt.dialects.shared.shaped.retyping import as_index
from pyopt.dialects.shared.shaped.slices import Slice
from pyopt.ir.attributes import NO_ATTRIBUTES, StringAttr, SymbolRefAttr
from pyopt.ir.blocks import Block, Region
from pyopt.ir.limits import deep_recursion
from pyopt.ir.operations import Operation
from pyopt.ir.symbols import SYMBOL_NAME, set_visibility, symbol_name
from pyopt.ir.types import I1, MemRefType
from pyopt.ir.values import Value, replace_values
from pyopt.passes.buffers.callers import Callers, is_function, returns_of
from pyopt.passes.buffers.owners import Condition, Deallocator
from pyopt.passes.buffers.sharing import Contract, Sharing, lending_functions, loan_of, memrefs, returned_families
from pyopt.pipeline.passes import Pass, option
from pyopt.rewriting.builder import Builder
from pyopt.rewriting.regions import erase_unreachable
from pyopt.rewriting.rewriter import Rewriter


@dataclass(frozen=True, kw_only=True)
class OwnershipBasedBufferDeallocation(Pass):
    """Free each buffer after its last use. Whoever calls a public function owns the buffers that it returns."""

    name = "ownership-based-buffer-deallocation"
    private_function_dynamic_ownership: bool = option(
        False, help="Accepted for MLIR's sake. A private function always says who owns a result, where that varies."
    )

    def run(self, root: Operation) -> bool:
        callers = Callers(root)
        with deep_recursion():
            lending = lending_functions(callers) - {root}
            _refuse_noticed_copies(callers, lending)
            fronted = [unit for unit in callers.calls if unit in lending and not callers.is_internal(unit)]
            for function in fronted:
                _give_front(function, callers)
            return _Run(Callers(root) if fronted else callers).free_all() or bool(fronted)


def _refuse_noticed_copies(callers: Callers, lending: set[Operation]) -> None:
    """A function value returns a copy of what it does not own. That stands for the real buffer only while both stay."""
    sharing_in = cache(lambda function: Sharing(function, partial(loan_of, callers, lending)))
    for call, targets in callers.targets.items():
        function = next(filter(is_function, call.ancestors()), None)
        if function is None or not (lenders := [target for target in targets if target in lending]):
            continue
        sharing = sharing_in(function)
        family = sharing.family(memrefs(call.results)[0])
        is_once = call.parent_op is function and len(function.regions[0].blocks) == 1
        returned = returned_families(function, sharing)
        leaves = family.keeper or family.is_exposed or (family in returned and function in lending)
        if leaves or not is_once or sharing.last_foreign_write > sharing.spans[call][1]:
            problem = f"may reach @{symbol_name(lenders[0])}, which returns a buffer that is not its own to give away"
            raise call.error(f"{problem}, and a later write may tell a copy from it").advising("call it by its name")


def _give_front(function: Operation, callers: Callers) -> None:
    """Move its body to a private function, which it and its callers then call.

    Callers outside get copies of the buffers that it does not own, but those inside may count on the real ones.
    """
    assert function.parent_op is not None
    calls, last, types = callers.calls[function], returns_of(function)[0], function.body.argument_types
    inner = Operation(function.definition, (), (), function.properties)
    inner.locate_at(function)
    inner.set_regions([Region(function.regions[0].take_blocks())])
    inner.set_attr(SYMBOL_NAME, StringAttr(f"{symbol_name(function)}_body"))
    set_visibility(inner, "private")
    name = SymbolRefAttr(callers.symbols.table(function.parent_op).insert(inner, function))
    for call in calls:
        call["callee"] = name
    b = Builder(function.regions[0].append(Block(types)), None, function)
    results = signature(function).results
    call = b.create(calls[0].definition, function.body.arguments, callee=name, result_types=results)
    b.create(last.definition, call.results)


class _Run:
    def __init__(self, callers: Callers) -> None:
        self.callers = callers
        self.contracts: dict[Operation, Contract] = {}

    def _contract_of(self, call: Operation) -> Contract | None:
        if known := [self.contracts[each] for each in self.callers.targets.get(call, ()) if each in self.contracts]:
            return Contract(
                [isinstance(type_, MemRefType) for type_ in call.result_types],
                freed=frozenset([index + 1 for each in known for index in each.freed]),
                kept=frozenset([index + 1 for each in known for index in each.kept]),
                unmanaged=frozenset([index for each in known for index in each.unmanaged]),
            )
        callee = self.callers.callees.get(call)
        return None if callee is None else self.contracts.get(callee)

    def free_all(self) -> bool:
        changed = False
        for units, is_recursive in self.callers.groups():
            functions = [unit for unit in units if is_function(unit) and unit.regions[0].blocks]
            if is_recursive:
                self._assume_contracts(functions)
            for function in functions:
                changed |= self._free(function, is_recursive)
        return changed

    def _assume_contracts(self, functions: Sequence[Operation]) -> None:
        """What functions that call each other free and keep is found by going round until that stays the same."""
        for function in functions:
            owned = None if self.callers.is_internal(function) else True
            results = signature(function).results
            self.contracts[function] = Contract([owned if isinstance(t, MemRefType) else False for t in results])
        pending = set(functions)
        while pending:
            found = {f: _with_effects(self.contracts[f], f, Sharing(f, self._contract_of)) for f in pending}
            changed = [function for function, contract in found.items() if contract != self.contracts[function]]
            self.contracts.update(found)
            calls = [call for function in changed for call in self.callers.calls.get(function, ())]
            calls += self.callers.targets if changed else ()
            pending = {outer for call in calls for outer in call.ancestors()}.intersection(functions)

    def _free(self, function: Operation, is_recursive: bool) -> bool:
        changed = False
        for region in [region for op in function.walk() for region in op.regions if len(region.blocks) > 1]:
            changed |= erase_unreachable(region, Rewriter())
        sharing = Sharing(function, self._contract_of)
        if sharing.reallocations:
            changed |= _expand_reallocations(sharing)
            sharing = Sharing(function, self._contract_of)
        deallocator = Deallocator(sharing)
        deallocator.visit(function.regions[0], {})
        returns = {op: _conditions(op, deallocator, self.callers.is_internal(function)) for op in returns_of(function)}
        contract = self.contracts[function] if is_recursive else self._contract(function, returns, sharing)
        self.contracts[function] = _with_effects(contract, function, sharing)
        return _keep_contract(function, returns, contract.owned, deallocator) or deallocator.changed or changed

    def _contract(self, function: Operation, returns: dict[Operation, list[Condition]], sharing: Sharing) -> Contract:
        owned: list[bool | None] = []
        for index, type_ in enumerate(signature(function).results):
            conditions = {row[index] for row in returns.values()}
            if not isinstance(type_, MemRefType) or not self.callers.is_internal(function):
                owned.append(isinstance(type_, MemRefType))
            else:
                owned.append(True if conditions == {True} else False if conditions <= {False} else None)
        rows = [[sharing.family(value) for value in memrefs(op.operands)] for op in returns]
        return Contract(owned, are_apart=all(len({*row}) == len(row) for row in rows))


def _with_effects(contract: Contract, function: Operation, sharing: Sharing) -> Contract:
    families = {a.index: sharing.family(a) for a in function.body.arguments if isinstance(a.type, MemRefType)}
    manual = [pair for op in returns_of(function) for pair in _manual_results(op, sharing).items()]
    return contract._replace(
        unmanaged=frozenset([index for index, is_new in manual if not is_new]),
        freed=frozenset([index for index, family in families.items() if family.is_manual]),
        kept=frozenset([index for index, family in families.items() if family.keeper]),
    )


def _manual_results(op: Operation, sharing: Sharing) -> dict[int, bool]:
    """The operands of a return that the program may free itself, and whether each is surely new all the same."""
    found, seen = dict[int, bool](), set[Value]()
    for index, value in enumerate(op.operands):
        if isinstance(value.type, MemRefType) and sharing.family(value).is_manual:
            base = sharing.base(value)
            found[index] = is_allocation(base) and base not in seen
            seen.add(base)
    return found


def _conditions(op: Operation, deallocator: Deallocator, is_internal: bool) -> list[Condition]:
    """What the program manages itself goes out as it is."""
    manual = _manual_results(op, deallocator.sharing)
    given = enumerate(deallocator.leaving[op])
    return [manual[index] or not is_internal if index in manual else condition for index, condition in given]


def _keep_contract(
    function: Operation,
    returns: dict[Operation, list[Condition]],
    owned: Sequence[bool | None],
    deallocator: Deallocator,
) -> bool:
    """Return copies in place of buffers that are not its own to give away, or else say which are."""
    changed, b = False, deallocator.builder
    for op, conditions in returns.items():
        b.stand_before(op)
        rows = list(zip(op.operands, conditions, owned, strict=True))
        values = [_as_owned(b, value, condition) if wanted else value for value, condition, wanted in rows]
        values += [deallocator.as_value(condition) for _, condition, wanted in rows if wanted is None]
        changed |= tuple(values) != op.operands
        op.set_operands(values)
    if flags := [I1 for wanted in owned if wanted is None]:
        type_ = signature(function)
        attributes = [*parameter_attributes(function, "res_attrs", len(type_.results)), *[NO_ATTRIBUTES] * len(flags)]
        set_signature(function, type_.inputs, [*type_.results, *flags], None, attributes)
    return changed or bool(flags)


def _as_owned(b: BufferBuilder, buffer: Value, condition: Condition) -> Value:
    if isinstance(condition, bool):
        return buffer if condition else b.create(bufferization.CLONE, buffer, result_types=[buffer.type]).result
    sides = Block(), Block()
    for side, is_owned in zip(sides, (True, False), strict=True):
        with b.at(side):
            b.create("scf.yield", _as_owned(b, buffer, is_owned))
    return b.create("scf.if", condition, regions=[Region([side]) for side in sides], result_types=[buffer.type]).result


def _expand_reallocations(sharing: Sharing) -> bool:
    """A `realloc` of a buffer of the function's own becomes an allocation and a copy, and the source is freed later."""
    b, new = BufferBuilder(), dict[Value, Value]()
    families = {op: sharing.family(op.operands[0]) for op in sharing.reallocations}
    own = [op for op, family in families.items() if not (family.is_foreign or family.is_manual)]
    for op in own:
        b.stand_before(op).alignment = op["alignment"]
        source = op.operands[0]
        new[op.result] = grown = b.allocate(memref_type(op.result), op.operands[1:])
        lengths = [as_index(b, size_of(b, buffer, 0)) for buffer in (source, grown)]
        kept = Slice([0], [b.create("arith.minui", *lengths).result], [1])
        b.copy(b.subview(source, kept), b.subview(grown, kept))
    replace_values(new)
    for op in own:
        op.erase()
    return bool(own)
