"""The folds and canonicalizations of `linalg`, by topic. Importing a module attaches its rules to the ops."""

from pyopt.dialects.linalg.rules import casts, copies, fills, packs

__all__ = ["casts", "copies", "fills", "packs"]
