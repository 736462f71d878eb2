"""How dialects encode their own attributes and types in bytecode.

The module of a dialect's name has its `ENCODINGS`, and is imported only for a file that needs it. None is needed
for writing, since every reader also takes attributes and types as text.
"""
