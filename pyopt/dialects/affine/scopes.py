"""Which values may be the dimensions and symbols of an affine op.

A *symbol* has one value throughout its function's affine loops: it is defined at the function's top level, or is
computed from such values alone. A *dimension* may also depend, affinely, on the counters of those loops.

Where ops that pyopt does not define leave that open, the verifier assumes that all is well and a rewrite assumes not.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from pyopt.definitions.inlining import Inlining
from pyopt.definitions.interfaces import CallLike, FunctionLike, Interface
from pyopt.dialects.affine.common import Formula, affine
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.operations import Operation
from pyopt.ir.types import INDEX, UNKNOWN_TYPE, ShapedType
from pyopt.ir.values import BlockArgument, Value
from pyopt.rewriting.effects import is_pure, is_speculatable

_INDEX_ARITHMETIC = ("affine.apply", "affine.delinearize_index", "affine.linearize_index")
_DIM_OPS = ("memref.dim", "tensor.dim")
_DYNAMIC_SIZES = {"memref.alloc": "dynamicSizes", "memref.view": "sizes", "memref.subview": "sizes"}


class Application(NamedTuple):
    """A map or set, by the name under which its op holds it, with its operands, which start at `start`."""

    name: str
    formula: Formula
    start: int
    operands: Sequence[Value]

    @property
    def dims(self) -> Sequence[Value]:
        return self.operands[: self.formula.dims]

    @property
    def symbols(self) -> Sequence[Value]:
        return self.operands[self.formula.dims :]


class Applies(Interface):
    """Applies maps or sets to some of its operands, which must be valid dimensions and symbols if it `is_strict`."""

    def __init__(self, applications: Callable[[Operation], Iterable[Application]], *, is_strict: bool = True) -> None:
        self.applications = applications
        self.is_strict = is_strict


def application(op: Operation, name: str, start: int) -> Application:
    formula = op.attr(name)
    assert isinstance(formula, Formula)
    return Application(name, formula, start, op.operands[start : start + formula.dims + formula.symbols])


def _is_understood(op: Operation) -> bool:
    return op.definition.defined and op.carried is None


def _is_scope(op: Operation) -> bool:
    return op.name == "builtin.module" or FunctionLike.of(op) is not None


def _is_counter(value: Value) -> bool:
    loop = value.block.parent_op if isinstance(value, BlockArgument) else None
    if loop is None or not isinstance(value, BlockArgument) or not _is_understood(loop):
        return False
    return loop.name == "affine.parallel" or (loop.name == "affine.for" and value.index == 0)


class _Judge:
    """`doubt` is the answer where pyopt cannot tell. With a `call`, it judges the `callee` as if it were inlined."""

    def __init__(self, doubt: bool, call: Operation | None = None, callee: Operation | None = None) -> None:
        self.doubt = doubt
        self.callee = callee
        role = CallLike.of(call) if call else None
        given = role.arguments(call) if role and call else ()
        self.arguments: dict[Value, Value] = dict(zip(callee.body.arguments if callee else (), given, strict=False))

    def is_top_level(self, value: Value) -> bool:
        block = self.arguments.get(value, value).parent_block
        holder = block.parent_op if block else None
        if holder is None or not _is_understood(holder):
            return self.doubt
        return holder is not self.callee and (_is_scope(holder) or (self.doubt and holder.definition.is_isolated))

    def accepts(self, value: Value, *, as_dim: bool) -> bool:
        pending, seen = [(value, as_dim)], set()
        while pending:
            value, as_dim = question = pending.pop()
            if question not in seen:
                seen.add(question)
                grounds = self._grounds(self.arguments.get(value, value), as_dim)
                if grounds is None:
                    return False
                pending += grounds
        return True

    def _grounds(self, value: Value, as_dim: bool) -> list[tuple[Value, bool]] | None:
        """What else must be valid for `value` to be, or None if it is not."""
        if value.type is not INDEX and value.type is not UNKNOWN_TYPE:
            return None
        if self.is_top_level(value) or (as_dim and _is_counter(value)):
            return []
        op = value.defining_op
        if op is None:
            return None
        if not _is_understood(op):
            return [] if self.doubt else None
        if op.name in _DIM_OPS:
            return self._size_grounds(op)
        if op.name in _INDEX_ARITHMETIC:
            return [(operand, as_dim) for operand in op.operands]
        if is_pure(op) and (self.doubt or is_speculatable(op) or op.definition.dialect is affine):
            return [(operand, False) for operand in op.operands]
        return None

    def _size_grounds(self, op: Operation) -> list[tuple[Value, bool]] | None:
        shaped, index = op.operands[0], op.operands[1].constant
        if self.is_top_level(shaped):
            return []
        source = shaped.defining_op
        while source is not None and source.name == "memref.cast" and _is_understood(source):
            source = source.operands[0].defining_op
        if source is not None and not _is_understood(source):
            return [] if self.doubt else None
        if source is None or source.name not in _DYNAMIC_SIZES or not isinstance(index, IntegerAttr):
            return None
        type_ = source.result.type
        shape = (type_.shape or ()) if isinstance(type_, ShapedType) else ()
        if not 0 <= index.value < len(shape):
            return None
        if shape[index.value] is not None:
            return []
        return [(size, False) for size in source[_DYNAMIC_SIZES[source.name]][shape[: index.value].count(None) :][:1]]

    def problem(self, role: Applies, op: Operation) -> str | None:
        for applied in role.applications(op) if role.is_strict else ():
            if not all(self.accepts(value, as_dim=True) for value in applied.dims):
                return "operand cannot be used as a dimension id"
            if not all(self.accepts(value, as_dim=False) for value in applied.symbols):
                return "operand cannot be used as a symbol"
        return None


_SURE, _LENIENT = _Judge(doubt=False), _Judge(doubt=True)


def is_valid_symbol(value: Value) -> bool:
    """True only where it is certain."""
    return _SURE.accepts(value, as_dim=False)


def is_valid_dim(value: Value) -> bool:
    """True only where it is certain. Every valid symbol is a valid dimension."""
    return _SURE.accepts(value, as_dim=True)


def _may_be_in_other_scope(op: Operation) -> bool:
    """An op that pyopt does not define may start a scope, in which all that is defined above is a symbol."""
    for outer in op.ancestors():
        if not _is_understood(outer):
            return True
        if outer.definition.is_isolated:
            return False
    return True


def check_variables(op: Operation) -> None:
    role = Applies.of(op)
    if role and (problem := _LENIENT.problem(role, op)) and not _may_be_in_other_scope(op):
        raise op.error(problem)


def is_misplaced_dim(value: Value) -> bool:
    """Whether it is certain that `value` is a dimension and no symbol."""
    return not _LENIENT.accepts(value, as_dim=False) and _SURE.accepts(value, as_dim=True)


def check_symbols_of_apply(op: Operation) -> None:
    """`affine.apply` takes any index, but what is known to be a dimension must be passed as one."""
    if any(map(is_misplaced_dim, application(op, "map", 0).symbols)) and not _may_be_in_other_scope(op):
        raise op.error("dimensional operand cannot be used as a symbol")


class AffineInlining(Inlining):
    def allows_at(self, op: Operation, call: Operation, callee: Operation) -> bool:
        """In a nested region, the callee's arguments and top-level values are no longer symbols by right."""
        holder = call.parent_op
        if holder is not None and _is_scope(holder):
            return True
        role, judge = Applies.of(op), _Judge(False, call, callee)
        if role is None:
            return _is_understood(op)
        if op.name != "affine.apply":
            return judge.problem(role, op) is None
        lenient = _Judge(True, call, callee)
        symbols = application(op, "map", 0).symbols
        return all(judge.accepts(s, as_dim=False) or not lenient.accepts(s, as_dim=True) for s in symbols)


affine.inlining = AffineInlining()
