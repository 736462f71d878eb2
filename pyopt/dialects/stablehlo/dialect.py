"""The `Dialect` object, which every other module of the package adds to."""

from pyopt.definitions.dialects import Dialect
from pyopt.definitions.inlining import Inlining

stablehlo = Dialect(
    "stablehlo",
    lazy=True,
    keeps_generic=True,
    rules="pyopt.dialects.stablehlo.rules",
    semantics="pyopt.dialects.stablehlo.semantics",
)
stablehlo.inlining = Inlining()
