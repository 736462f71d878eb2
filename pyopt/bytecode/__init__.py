"""MLIR bytecode in and out. `reader` and `writer` are the entry points, and `wire` has the format's numbers."""
