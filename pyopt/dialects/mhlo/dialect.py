"""The `Dialect` object, which every other module of the package adds to."""

from pyopt.definitions.dialects import Dialect
from pyopt.definitions.inlining import Inlining

mhlo = Dialect("mhlo", package=__package__, keeps_generic=True)
mhlo.inlining = Inlining()
