"""The variables of a SavedModel, and the arguments that are bound to them."""

from __future__ import annotations

from pyopt.definitions.properties import ANY_ATTRIBUTE, FLAG, STRING, SYMBOL_REF, TYPE_ATTR, array_of
from pyopt.dialects.shared.functions import parameter_attributes
from pyopt.dialects.tf_saved_model.dialect import tf_saved_model
from pyopt.ir.attributes import ArrayAttr, SymbolRefAttr
from pyopt.ir.operations import Operation
from pyopt.ir.symbols import SYMBOL_NAME, VISIBILITY, SymbolTables
from pyopt.ir.traits import Trait

BOUND_INPUT = "tf_saved_model.bound_input"
EXPORTED_NAMES = "tf_saved_model.exported_names"

GLOBAL_TENSOR = tf_saved_model.define(
    "global_tensor",
    "A variable or a constant, which functions get as a resource argument that is bound to it.",
    properties={
        SYMBOL_NAME: STRING,
        VISIBILITY: STRING.or_none(),
        "value": ANY_ATTRIBUTE.or_none(),
        "type": TYPE_ATTR,
        "is_mutable": FLAG,
    },
    traits=Trait.SYMBOL,
)
SESSION_INITIALIZER = tf_saved_model.define(
    "session_initializer",
    "Names the functions that run as the model is loaded.",
    properties={"initializers": array_of(SYMBOL_REF, "array of symbol references")},
)


def is_exported(op: Operation) -> bool:
    return op.attr(EXPORTED_NAMES) not in (None, ArrayAttr(()))


def bound_global(function: Operation, index: int, symbols: SymbolTables) -> Operation | None:
    """The `global_tensor` that an argument is bound to."""
    reference = parameter_attributes(function, "arg_attrs", index + 1)[index].get(BOUND_INPUT)
    found = symbols.resolve(function, reference) if isinstance(reference, SymbolRefAttr) else None
    return found if found is not None and found.definition is GLOBAL_TENSOR else None
