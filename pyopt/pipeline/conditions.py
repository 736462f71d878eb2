"""When a nest such as `if-tf(...)` runs."""

from __future__ import annotations

from pyopt.ir.operations import Operation
from pyopt.ir.types import MemRefType, TensorType, Type, VectorType

IF = "if-"
_CONTAINERS: dict[str, type[Type]] = {"tensor": TensorType, "memref": MemRefType, "vector": VectorType}
"""The builtin types that a dialect is named after."""


def holds(anchor: str, root: Operation) -> bool:
    """For `if-D`, whether `root` has an op of the dialect `D` or of one such as `D_device`, or a value of that type."""
    name = anchor.removeprefix(IF)
    starts, container = (f"{name}.", f"{name}_"), _CONTAINERS.get(name)
    return any(op.name.startswith(starts) or (container and _defines(op, container)) for op in root.walk())


def _defines(op: Operation, kind: type[Type]) -> bool:
    arguments = [value for region in op.regions for block in region.blocks for value in block.arguments]
    return any(isinstance(value.type, kind) for value in (*op.results, *arguments))
