"""What `linalg` ops compute. All structured ops share one meaning, that of their loop nest and body."""

from pyopt.dialects.linalg.semantics import aggregates, nests, packing

__all__ = ["aggregates", "nests", "packing"]
