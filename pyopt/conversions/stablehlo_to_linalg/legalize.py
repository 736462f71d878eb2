"""`--stablehlo-legalize-to-linalg`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

from pyopt.analysis.effects import is_trivially_dead
from pyopt.conversions.stablehlo_to_linalg import (
    bitcasts as bitcasts,
    control as control,
    custom_calls as custom_calls,
    fourier as fourier,
    indexing as indexing,
    normalization as normalization,
    sorting as sorting,
)
from pyopt.conversions.stablehlo_to_linalg.expansions import EXPANSIONS, called_computation
from pyopt.conversions.stablehlo_to_linalg.lowering import TO_LINALG, Settings
from pyopt.conversions.stablehlo_to_linalg.shardings import drop_shardings
from pyopt.conversions.stablehlo_to_linalg.signs import drop_signs
from pyopt.definitions.binding import BrokenRule
from pyopt.dialects import stablehlo as hlo
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.operations import Operation
from pyopt.ir.symbols import SymbolTables
from pyopt.ir.types import I64, MemRefType, TensorType
from pyopt.ir.values import Value
from pyopt.pipeline.passes import Pass, option
from pyopt.rewriting.builder import Builder


@dataclass(frozen=True, kw_only=True)
class StablehloLegalizeToLinalg(Pass):
    """Lower StableHLO to `linalg`, `tensor` and `scf`, on signless integers."""

    name = "stablehlo-legalize-to-linalg"
    enable_primitive_ops: bool = option(False, help="Use linalg.map, reduce, transpose and broadcast where they fit.")
    enable_sparse_ops: bool = option(False, help="Has no effect: no op of sparse_tensor is made.")
    capture_scalar_inputs: bool = option(True, help="Use a splat or a scalar directly in a body, and not as an input.")

    def run(self, root: Operation) -> bool:
        before = set(root.walk())
        if not any(_is_stablehlo(op) for op in before):
            return False
        symbols = SymbolTables()
        changed = EXPANSIONS.run(root, symbols)
        calls = [op for op in root.walk() if op.definition is hlo.CUSTOM_CALL and op.carried is None]
        computations = {op: region for op in calls if (region := called_computation(op, symbols))}
        counters = partial(_random_counter, root, cache(partial(_add_counter, symbols)))
        settings = Settings(self.enable_primitive_ops, self.capture_scalar_inputs, computations, counters)
        changed |= TO_LINALG.run(root, settings)
        changed |= drop_signs(root)
        for op in reversed([op for op in root.walk() if op not in before and not op.regions]):
            if is_trivially_dead(op):  # Such as a scalar that was wrapped, and then read as it is.
                op.erase()
        return drop_shardings(root) or changed


def _is_stablehlo(op: Operation) -> bool:
    """Without any, the unsigned integers and the tuples of a module are another dialect's."""
    if op.name.startswith(("stablehlo.", "chlo.", "mhlo.", "sdy.")):
        return True
    types = [type_ for region in op.regions for block in region.blocks for type_ in block.argument_types]
    return any(map(_is_own_type, types))


def _is_own_type(type_: object) -> bool:
    return isinstance(type_, hlo.TokenType) or isinstance(getattr(type_, "encoding", None), hlo.Bounds)


_COUNTER = MemRefType((), I64)


def _add_counter(symbols: SymbolTables, module: Operation) -> str:
    zero = DenseElementsAttr.of(TensorType((), I64), [0])
    parts = {"sym_name": "rng_count", "sym_visibility": "private", "type": _COUNTER, "initial_value": zero}
    op = Operation.create("memref.global", properties=parts, location=module.location)
    return symbols.table(module).insert(op, module.body.first)


def _random_counter(root: Operation, name_in: Callable[[Operation], str], b: Builder) -> Value:
    assert b.origin is not None
    around = list(b.origin.ancestors())
    module = next((op for op in around[: around.index(root) + 1] if op.definition.is_symbol_table), None)
    if module is None:
        raise BrokenRule("its state needs a global, so the pass must run on the module")
    return b.create("memref.get_global", name=name_in(module), result_types=[_COUNTER]).result
