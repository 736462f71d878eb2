"""The one op of `mhlo` that XLA leaves in its StableHLO. The others are carried."""

from pyopt.dialects.mhlo.dialect import mhlo as mhlo
from pyopt.dialects.mhlo.ops import *
