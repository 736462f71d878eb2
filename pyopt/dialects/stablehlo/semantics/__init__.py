"""What the ops of `stablehlo` compute, by its specification. Importing a module attaches its meanings to the ops."""

from pyopt.dialects.stablehlo.semantics import (
    control,
    elementwise,
    indexing,
    layout,
    numerics,
    products,
    reductions,
    sorting,
)

__all__ = ["control", "elementwise", "indexing", "layout", "numerics", "products", "reductions", "sorting"]
