"""The folds and canonicalizations of `tensor`, by topic. Importing a module attaches its rules to the ops."""

from pyopt.dialects.tensor.rules import casts, elements, pads, reshapes, slices

__all__ = ["casts", "elements", "pads", "reshapes", "slices"]
