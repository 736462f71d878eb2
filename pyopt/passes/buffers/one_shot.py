"""`--one-shot-bufferize`."""

from __future__ import annotations

import random
from dataclasses import dataclass
from typing import Literal

from pyopt.analysis.allocations import Writers
from pyopt.analysis.effects import is_trivially_dead
from pyopt.analysis.references import is_hidden
from pyopt.analysis.sites import Site
from pyopt.analysis.tensor_reads import TensorReads, has_tensor
from pyopt.definitions.bufferizing import Bufferizable, HandsOnBuffers
from pyopt.dialects.bufferization import TO_BUFFER, TO_TENSOR
from pyopt.dialects.bufferization.builder import BufferBuilder
from pyopt.ir.attributes import ArrayAttr, StringAttr
from pyopt.ir.diagnostics import PassError
from pyopt.ir.limits import deep_recursion
from pyopt.ir.operations import Operation
from pyopt.ir.symbols import symbol_name
from pyopt.ir.types import TensorType
from pyopt.passes.buffers.bufferizer import Bufferizer
from pyopt.passes.buffers.callers import Callers, returns_of
from pyopt.passes.buffers.crossings import Crossings
from pyopt.passes.buffers.holdings import Holdings
from pyopt.passes.buffers.sharing import memrefs
from pyopt.passes.buffers.signatures import Signature
from pyopt.pipeline.passes import Pass, option
from pyopt.rewriting.regions import erase_unreachable
from pyopt.rewriting.rewriter import Rewriter


@dataclass(frozen=True, kw_only=True)
class OneShotBufferize(Pass):
    """Turn tensors into buffers, which are updated in place wherever no later read needs the old value."""

    name = "one-shot-bufferize"
    anchor = "builtin.module"
    bufferize_function_boundaries: bool = option(False, help="Give functions and calls buffers too.")
    function_boundary_type_conversion: Literal[
        "infer-layout-map", "identity-layout-map", "fully-dynamic-layout-map"
    ] = option("infer-layout-map", help="The layouts in signatures.")
    preserve_arguments: bool = option(
        False, help="Write to no argument of a public function that does not say bufferization.writable = true."
    )
    allow_unknown_ops: bool = option(False, help="Leave an op that cannot take buffers on tensors.")
    unknown_type_conversion: Literal["identity-layout-map", "fully-dynamic-layout-map"] = option(
        "fully-dynamic-layout-map", help="The layout of a tensor that stays."
    )
    dialect_filter: tuple[str, ...] = option((), help="The only dialects whose ops get buffers.")
    allow_return_allocs_from_loops: bool = option(
        False, help="Let a loop yield a new buffer, where it would copy into the one that it carries."
    )
    copy_before_write: bool = option(False, help="Update nothing in place.")
    no_analysis_func_filter: tuple[str, ...] = option((), help="Functions in which to update nothing in place.")
    analysis_heuristic: Literal["bottom-up", "bottom-up-from-terminators", "top-down", "fuzzer"] = option(
        "bottom-up", help="Of two ops that overwrite a tensor, the later, the earlier or any gets its buffer."
    )
    analysis_fuzzer_seed: int = option(0, help="The seed by which the fuzzer makes needless copies.")
    check_parallel_regions: bool = option(True, help="Keep the runs of a parallel region from sharing a buffer.")
    may_have_parallel_regions: bool = option(True, help="LLVM 24's name for check-parallel-regions.")
    buffer_alignment: int = option(0, help="The alignment to state for new buffers, if not 0.")
    must_infer_memory_space: bool = option(False, help="Refuse a buffer whose memory space nothing gives.")
    use_encoding_for_memory_space: bool = option(False, help="Take a tensor's encoding for its memory space.")
    test_analysis_only: bool = option(False, help="Only mark the operands that would be updated in place.")
    print_conflicts: bool = option(False, help="Say in a remark why each operand is not updated in place.")

    def run(self, root: Operation) -> bool:
        self._check_options(root)
        with deep_recursion():
            return self._mark(root) if self.test_analysis_only else _Run(self, root).convert()

    def _check_options(self, root: Operation) -> None:
        if self.must_infer_memory_space and self.use_encoding_for_memory_space:
            raise PassError(
                "only one of 'must-infer-memory-space' and 'use-encoding-for-memory-space' is allowed", root
            )
        if self.buffer_alignment < 0 or self.buffer_alignment.bit_count() > 1 or self.buffer_alignment >> 63:
            raise PassError("'buffer-alignment' must be 0 or a power of two", root)

    def _mark(self, root: Operation) -> bool:
        twin = root.clone()
        pairs = list(zip(root.walk(), twin.walk(), strict=True))
        (run := _Run(self, twin)).convert()
        marked = [(op, converted) for op, converted in pairs if has_tensor(op.operands) and op.carried is None]
        for op, converted in marked:
            words = [
                "none" if not isinstance(type_, TensorType) else "false" if (converted, index) in run.copied else "true"
                for index, type_ in enumerate(op.operand_types)
            ]
            op.set_attr("__inplace_operands_attr__", ArrayAttr(tuple(map(StringAttr, words))))
        return bool(marked)


class _Run:
    """One run of the pass. It is the `Policy` of each function's `Bufferizer`."""

    def __init__(self, options: OneShotBufferize, root: Operation) -> None:
        self.options = options
        self.callers = Callers(root)
        spaces = "encoding" if options.use_encoding_for_memory_space else "default"
        self.builder = BufferBuilder(
            options.buffer_alignment, "inferred" if options.must_infer_memory_space else spaces
        )
        self.signatures: dict[Operation, Signature] = {}
        self.copied: set[tuple[Operation, int]] = set()
        self.chance = random.Random(options.analysis_fuzzer_seed)
        self.always_copies = False

    def convert(self) -> bool:
        changed = False
        for units, is_recursive in self.callers.groups():
            for unit in filter(self._has_buffer_boundary, units):
                may_write = not self.options.preserve_arguments or is_hidden(unit, self.callers.root)
                layouts = self.options.function_boundary_type_conversion
                self.signatures[unit] = Signature(unit, self.builder, layouts, may_write)
            for unit in units:
                changed |= self._convert_unit(unit, is_recursive)
        return changed

    def _has_buffer_boundary(self, unit: Operation) -> bool:
        return self.options.bufferize_function_boundaries and self._allows(unit) and self.callers.may_retype(unit)

    def _convert_unit(self, unit: Operation, is_recursive: bool) -> bool:
        signature, options = self.signatures.get(unit), self.options
        if signature is not None and signature.is_declaration:
            return signature.retype()
        reads = TensorReads(unit, self._role_of, self._hands_on)
        if reads.with_dead_blocks and (reads.sites or signature):
            for region in reads.with_dead_blocks:
                erase_unreachable(region, Rewriter())
            reads = TensorReads(unit, self._role_of, self._hands_on)
        self.always_copies = options.copy_before_write or symbol_name(unit) in options.no_analysis_func_filter
        holdings = Holdings(reads, self.builder, options.unknown_type_conversion == "identity-layout-map")
        crossings = Crossings(holdings, options.allow_return_allocs_from_loops)
        is_called = unit in self.callers.calls
        returns_memrefs = is_called and any(memrefs(op.operands) for op in returns_of(unit))
        writers = Writers(reads.impure, is_called=is_called, returns_memrefs=returns_memrefs)
        bufferizer = Bufferizer(self, holdings, crossings, writers)
        if signature is not None:
            signature.enter(holdings)
            bufferizer.returns = {}
        for area in reads.areas:
            bufferizer.visit(area)
        if signature is not None:
            signature.leave(holdings, bufferizer.returns or {}, is_recursive)
        holdings.finish()
        return (signature is not None and signature.retype()) or bool(holdings.retired or holdings.spare)

    # Which ops get buffers

    def _allows(self, op: Operation) -> bool:
        chosen = self.options.dialect_filter
        return not chosen or op.name.partition(".")[0] in chosen or op.definition in (TO_BUFFER, TO_TENSOR)

    def _role_of(self, op: Operation) -> Bufferizable | None:
        if op.definition.is_call and (callee := self.callee_of(op)) is not None:
            return callee.role
        role = Bufferizable.of(op) if self._allows(op) else None
        if role is not None and (role.runs_in_place or role.shared) and self.options.dialect_filter:
            parts = op if role.runs_in_place else op.body.terminator
            return role if all(map(self._allows, parts.walk())) else None
        return role

    def _hands_on(self, op: Operation) -> bool:
        return self._allows(op) and HandsOnBuffers.of(op) is not None

    def callee_of(self, op: Operation) -> Signature | None:
        callee = self.callers.callees.get(op)
        return None if callee is None else self.signatures.get(callee)

    def left(self, site: Site) -> None:
        op = site.op
        if self.options.allow_unknown_ops or not (has_tensor(op.operands) or has_tensor(op.results)):
            return
        is_filtered = not self._allows(op) or (self.options.dialect_filter and Bufferizable.of(op))
        if not (is_filtered or op.definition.is_terminator or HandsOnBuffers.of(op) or is_trivially_dead(op)):
            raise op.error("was not bufferized").note("lower it first, or pass allow-unknown-ops", op)

    # Which operands are copied

    def minds_races(self) -> bool:
        return self.options.check_parallel_regions and self.options.may_have_parallel_regions

    def objection(self, site: Site, index: int) -> str | None:
        heuristic = self.options.analysis_heuristic
        if self.always_copies or (heuristic == "fuzzer" and self.chance.random() < 0.5):
            return "the options ask for a copy"
        return "a later op overwrites it" if heuristic != "top-down" and index in site.giving_way else None

    def decided(self, site: Site, index: int, objection: str | None) -> None:
        self.options.count("num-tensor-in-place" if objection is None else "num-tensor-out-of-place")
        if objection is not None:
            self.copied.add((site.op, index))
            if self.options.print_conflicts:
                self.options.remark(site.op, f"operand #{index} gets a new buffer: {objection}")
