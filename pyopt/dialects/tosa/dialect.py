"""The `Dialect` object, which every other module of the package adds to."""

from pyopt.definitions.dialects import Dialect
from pyopt.definitions.inlining import Inlining

tosa = Dialect("tosa", package=__package__)
tosa.inlining = Inlining()
tosa.advise = lambda op: "pyopt does not lower `tosa`; export to `linalg` or StableHLO, or lower it with `mlir-opt`"
