"""What pyopt knows of each dialect.

The module `x` defines the `Dialect` object `x`, and is imported when the first `x.*` name is met.
A module whose name starts with an underscore is shared by several dialects.
"""
