"""What the ops of `chlo` compute. Importing a module attaches its meanings to the ops."""

from pyopt.dialects.chlo.semantics import elementwise, structured

__all__ = ["elementwise", "structured"]
