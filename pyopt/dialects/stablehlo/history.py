"""StableHLO until 2024."""

from __future__ import annotations

from pyopt.analysis.validity import keeps_rules
from pyopt.definitions.history import History
from pyopt.dialects.shared.old_properties import respell_properties
from pyopt.dialects.stablehlo.dialect import stablehlo
from pyopt.ir.operations import Operation
from pyopt.ir.types import TensorType

HISTORY = History(stablehlo)


@HISTORY.upgrade()
def upgrade_op(op: Operation) -> None:
    """Its lists of dimensions were tensors, and its tensors could be unranked, of which today's rules say nothing."""
    respell_properties(op)
    is_unranked = any(isinstance(t, TensorType) and t.shape is None for t in (*op.operand_types, *op.result_types))
    if is_unranked and not keeps_rules(op):
        op.definition = op.definition.stand_in()
