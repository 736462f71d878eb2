"""What a `global_tensor` holds, and what runs first."""

from __future__ import annotations

from pyopt.dialects.tf_saved_model.ops import GLOBAL_TENSOR, SESSION_INITIALIZER
from pyopt.ir.operations import Operation
from pyopt.running.handles import Variable
from pyopt.running.meanings import INITIALIZER, Global
from pyopt.running.state import global_value
from pyopt.running.values import from_attribute


def variable_of(op: Operation) -> Variable:
    variable: Variable = global_value(op, lambda: Variable(op["value"] and from_attribute(op["value"], op["type"])))
    return variable


GLOBAL_TENSOR.evaluate(Global(lambda op: variable_of(op).read(), lambda op: bool(op["is_mutable"])))
SESSION_INITIALIZER.evaluate(INITIALIZER)
