"""What the ops of `stablehlo` compute, by its specification. Importing a module attaches its meanings to the ops."""

from pyopt.dialects.stablehlo.semantics import (
    control,
    custom_calls,
    elementwise,
    indexing,
    layout,
    numerics,
    products,
    random,
    reductions,
    sorting,
)

__all__ = [
    "control",
    "custom_calls",
    "elementwise",
    "indexing",
    "layout",
    "numerics",
    "products",
    "random",
    "reductions",
    "sorting",
]
