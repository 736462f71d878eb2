"""The folds and canonicalizations of `memref`, by topic. Importing a module attaches its rules to the ops."""

from pyopt.dialects.memref.rules import buffers, casts, views

__all__ = ["buffers", "casts", "views"]
