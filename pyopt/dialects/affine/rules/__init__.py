"""The folds and canonicalizations of `affine`, by topic. Importing a module attaches its rules to the ops."""

from pyopt.dialects.affine.rules import control, digits, maps

__all__ = ["control", "digits", "maps"]
