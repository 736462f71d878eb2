"""IREE's `iree_encoding` dialect. Its ops are carried, and known only to mean the same in any function."""

from pyopt.definitions.dialects import Dialect
from pyopt.definitions.inlining import Inlining

iree_encoding = Dialect("iree_encoding", lazy=True)
iree_encoding.inlining = Inlining()
