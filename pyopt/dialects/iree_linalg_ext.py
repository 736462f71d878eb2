"""IREE's `iree_linalg_ext` dialect. Its ops are carried, and known only to mean the same in any function."""

from pyopt.definitions.dialects import Dialect
from pyopt.definitions.inlining import Inlining

iree_linalg_ext = Dialect("iree_linalg_ext", lazy=True)
iree_linalg_ext.inlining = Inlining()
