"""The canonicalizations of `scf`, by op. Importing a module attaches its rules."""

from pyopt.dialects.scf.rules import counted_loops, if_merging, ifs, parallel_loops, while_loops

__all__ = ["counted_loops", "if_merging", "ifs", "parallel_loops", "while_loops"]
