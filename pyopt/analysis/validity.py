"""Whether one op is valid, for code that goes on either way."""

from __future__ import annotations

from pyopt.ir.diagnostics import VerifyError
from pyopt.ir.operations import Operation


def keeps_rules(op: Operation) -> bool:
    """Whether its types and properties are right for its record."""
    try:
        op.definition.check_signature(op)
    except VerifyError:
        return False
    return True
