"""The folds and canonicalizations of `arith`, by topic. Importing a module attaches its rules to the ops."""

from pyopt.dialects.arith.rules import bits, casts, comparisons, divisions, extended, floats, selects, sums

__all__ = ["bits", "casts", "comparisons", "divisions", "extended", "floats", "selects", "sums"]
