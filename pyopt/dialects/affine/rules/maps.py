"""Simplifies the maps and sets of all affine ops, and folds those that compute an index."""

from __future__ import annotations

from pyopt.dialects.affine import (
    APPLY,
    FOR,
    IF,
    LOAD,
    MAX,
    MIN,
    PARALLEL,
    PREFETCH,
    STORE,
    VECTOR_LOAD,
    VECTOR_STORE,
    affine,
)
from pyopt.dialects.affine.accesses import DMA_START, DMA_WAIT
from pyopt.dialects.affine.loops import constant_results
from pyopt.dialects.affine.rules.forms import Counters, Form, composed, flattened, form_of, produced_form, tidied
from pyopt.dialects.affine.scopes import Application, Applies, application
from pyopt.dialects.tensor.rules.common import element_of
from pyopt.ir.affine import AffineExpr, Constant, linear_terms
from pyopt.ir.attributes import Attribute, IntegerAttr
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.operations import Operation
from pyopt.ir.symbols import SymbolTables
from pyopt.ir.types import INDEX, ComplexType
from pyopt.ir.values import Value
from pyopt.rewriting.rewriter import Rewriter

_MAX_CHOICES = 64
_BOUND_OPERANDS = {"lowerBoundMap": "lowerBoundOperands", "upperBoundMap": "upperBoundOperands"}


def _apply_instead(op: Operation, applied: Application, form: Form, rewriter: Rewriter) -> bool | None:
    """Have `op` apply `form` in the place of `applied`, if they differ."""
    formula = form.like(applied.formula)
    if formula is applied.formula and form.operands == tuple(applied.operands):
        return None
    before, after = op.operands[: applied.start], op.operands[applied.start + len(applied.operands) :]
    if op.definition is FOR:
        op[_BOUND_OPERANDS[applied.name]] = form.operands
    op.set_attr(applied.name, formula)
    rewriter.set_operands(op, (*before, *form.operands, *after))
    for value in applied.operands:
        if not value.uses and (producer := value.defining_op):
            rewriter.touched(producer)
    return True


def _simplified(op: Operation, applied: Application) -> Form:
    form = Form.of(applied)
    if op.definition is IF and not any(value.produced_by(APPLY) for value in form.operands):
        return tidied(form)
    form = tidied(flattened(tidied(composed(form))))
    if op.definition in (IF, PARALLEL):
        return form
    counters = Counters(form)
    form = form.with_exprs([*map(counters.simplify, form.exprs)])
    if op.definition is FOR:
        form = form.with_exprs(_deciding(form.exprs, counters, is_maximum=applied.name == "lowerBoundMap"))
    return tidied(form)


def _deciding(exprs: tuple[AffineExpr, ...], counters: Counters, *, is_maximum: bool) -> list[AffineExpr]:
    """Without those that another is always as far out as."""
    kept: list[tuple[AffineExpr, float, float]] = []
    for expr in dict.fromkeys(exprs):
        low, high = counters.bounds(expr)
        expr = Constant(int(low)) if low == high else expr
        near, far = (low, high) if is_maximum else (-high, -low)
        if not any(other_near >= far for _, other_near, _ in kept):
            kept = [*[other for other in kept if other[2] > near], (expr, near, far)]
    return [expr for expr, _, _ in kept]


def simplify_maps(op: Operation, rewriter: Rewriter) -> bool | None:
    """Take in the `affine.apply` ops and constants among the operands, and simplify what that gives."""
    role = Applies.of(op)
    assert role is not None
    for applied in role.applications(op):
        if _apply_instead(op, applied, _simplified(op, applied), rewriter):
            return True
    return None


@APPLY.fold
@MIN.fold
@MAX.fold
def fold_index(op: Operation) -> Value | Attribute | None:
    """The one operand that the map gives back, or a constant."""
    form = form_of(op)
    if len(form.exprs) == 1 and (value := form.variables().get(form.exprs[0])):
        return value
    results = constant_results(application(op, "map", 0))
    return None if results is None else IntegerAttr(min(results) if op.definition is MIN else max(results), INDEX)


@MIN.rewrite
@MAX.rewrite
def simplify_choice(op: Operation, rewriter: Rewriter) -> Value | bool | None:
    """One choice is no choice. Take in the choices of an operand of the same kind, drop repeats, and sort them."""
    form = form_of(op)
    if len(form.exprs) == 1:
        return rewriter.create(APPLY, form.operands, map=form.map).result
    variables = form.variables()
    own: list[AffineExpr] = []
    taken: list[AffineExpr] = []
    for expr in form.exprs:
        inner = produced_form(variables[expr], op.definition) if expr in variables else None
        if inner is None or variables[expr] is op.result or len(form.exprs) + len(inner.exprs) > _MAX_CHOICES:
            own.append(expr)
        else:
            both = form.joined(inner)
            form = both.with_exprs(form.exprs)
            taken += both.exprs
    form = form.with_exprs(list(dict.fromkeys(own + taken)))
    return _apply_instead(op, application(op, "map", 0), form if taken else _sorted(form), rewriter)


def _sorted(form: Form) -> Form:
    """By their factors, if all are sums."""
    sums = [terms for expr in form.exprs if (terms := linear_terms(expr))]
    if len(sums) < len(form.exprs):
        return form
    keys = [[*[factors.get(v, 0) for v in form.variables()], constant] for factors, constant in sums]
    return form.with_exprs([form.exprs[i] for i in sorted(range(len(keys)), key=keys.__getitem__)])


def drop_casts(op: Operation, rewriter: Rewriter) -> bool | None:
    """Reach a buffer as it was before a `memref.cast`."""
    role = Applies.of(op)
    assert role is not None
    for applied in role.applications(op):
        cast = op.operands[applied.start - 1].defining_op
        is_cast = cast is not None and cast.name == "memref.cast" and cast.definition.defined
        if cast and is_cast and cast["source"].type.shape is not None:
            operands = list(op.operands)
            operands[applied.start - 1] = cast["source"]
            rewriter.set_operands(op, operands)
            return True
    return None


@LOAD.fold
def fold_constant_global(op: Operation) -> Attribute | None:
    """An element of a global that never changes."""
    address = op["memref"].defining_op
    if address is None or address.name != "memref.get_global" or not address.definition.defined:
        return None
    home = SymbolTables().resolve(address, address["name"])
    contents = home["initial_value"] if home and home.definition.defined and home["constant"] else None
    if not isinstance(contents, DenseElementsAttr) or isinstance(op.result.type, ComplexType):
        return None
    indices, place = constant_results(application(op, "map", 1)), 0
    for index, size in zip(indices or (), contents.type.shape or (), strict=False):
        if not 0 <= index < (size or 0):
            return None
        place = place * (size or 0) + index
    return element_of(contents, place) if contents.is_splat or indices is not None else None


for _definition in (LOAD, STORE, PREFETCH, VECTOR_LOAD, VECTOR_STORE, DMA_START, DMA_WAIT):
    _definition.rewrite(drop_casts)
for _definition in affine.ops.values():
    if Applies in _definition.interfaces:
        _definition.rewrite(simplify_maps)
