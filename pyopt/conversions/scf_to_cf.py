"""`--convert-scf-to-cf`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pyopt.definitions.binding import require
from pyopt.dialects import arith, cf, scf
from pyopt.dialects.scf.common import UNSIGNED, yields
from pyopt.dialects.scf.parallel import RANGE, forall_ranges
from pyopt.dialects.scf.trip_counts import known
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.blocks import Block, Region
from pyopt.ir.branches import Edge
from pyopt.ir.opaque import OpaqueAttr
from pyopt.ir.operations import Operation
from pyopt.ir.types import I64, INDEX, IntegerType
from pyopt.ir.values import Value
from pyopt.pipeline.passes import Pass, option
from pyopt.rewriting.builder import Builder
from pyopt.rewriting.conversion.converter import Converter
from pyopt.rewriting.conversion.lowerings import Conversion

Values = Sequence[Value]
_FAR = 2**62

TO_CF = Conversion(removes=[scf.IF, scf.INDEX_SWITCH, scf.EXECUTE_REGION, scf.FOR, scf.WHILE, scf.PARALLEL, scf.FORALL])


@dataclass(frozen=True, kw_only=True)
class ConvertSCFToCF(Pass):
    """Turn the loops and conditionals of `scf` into blocks and branches."""

    name = "convert-scf-to-cf"
    allow_pattern_rollback: bool = option(True, help="Has no effect: nothing is converted on trial.")

    def run(self, root: Operation) -> bool:
        return TO_CF.run(root)


def _jump(b: Builder, target: Block, values: Values = ()) -> Operation:
    return b.create(cf.BR, *values, successors=[target])


def _fork(b: Builder, condition: Value, if_true: Edge, if_false: Edge) -> Operation:
    return b.create(
        cf.COND_BR, condition, if_true.values, if_false.values, successors=[if_true.target, if_false.target]
    )


def _join(op: Operation) -> Block:
    """A block that takes the results of `op`."""
    block = Block()
    for result in op.results:
        block.add_argument(result.type, op.location)
    return block


def _run_into(b: Converter, block: Block, region: Region, join: Block) -> None:
    b.enter(block)
    _jump(b, join, b.inline(region))


@TO_CF.on(scf.IF)
def conditional(b: Converter, condition: Value, op: Operation) -> Values:
    b.require_branches(op)
    regions, join = [region for region in op.regions if region.blocks], _join(op)
    blocks = [Block() for _ in regions]
    _fork(b, condition, *map(Edge, [*blocks, join][:2]))
    for block, region in zip(blocks, regions, strict=True):
        _run_into(b, block, region, join)
    b.enter(join)
    if op.results:
        _jump(b, rest := Block())
        b.enter(rest)
    return join.arguments


@TO_CF.on(scf.INDEX_SWITCH)
def switch(b: Converter, arg: Value, cases: Sequence[int], op: Operation) -> Values:
    """On 64 bits, since an index that is cut to 32 may match a case that it does not equal."""
    b.require_branches(op)
    blocks, join = [Block() for _ in op.regions], _join(op)
    flag, values = b.create(arith.INDEX_CAST, arg, result_types=[I64]).result, cf.case_attribute(I64, cases)
    b.create(cf.SWITCH, flag, (), (), case_values=values, case_operand_segments=[0] * len(cases), successors=blocks)
    default, *others = zip(blocks, op.regions, strict=True)
    for block, region in (*others, default):
        _run_into(b, block, region, join)
    return b.enter(join).arguments


@TO_CF.on(scf.EXECUTE_REGION)
def nested_blocks(b: Converter, region: Region, op: Operation) -> Values:
    b.require_branches(op)
    exits, join = yields(op), _join(op)
    blocks = b.take(region).take_blocks()
    _jump(b, blocks[0])
    for last in exits:
        _jump(Builder.before(last), join, last.operands)
        last.erase()
    for block in (*blocks, join):
        b.enter(block)
    return join.arguments


def _annotate(latch: Operation, loop: Operation) -> None:
    """LLVM looks for a loop's annotations on the branch that starts the next iteration."""
    for name, value in loop.attributes.items():
        if isinstance(value, OpaqueAttr) and value.dialect == "llvm":
            latch.set_attr(name, value)


def _header(region: Region) -> Block:
    """A block with the arguments of `region`, under their names."""
    block = Block()
    for argument in region.entry.arguments:
        block.add_argument(argument.type, argument.location).name = argument.name
    return block


def _count(
    b: Converter, op: Operation, bounds: Values, start: Values, test: Block, run: Callable[[], Values]
) -> Operation:
    """Build a loop whose first block is `test`, and return its latch. `run` builds a trip, and gives its values."""
    (lower, upper, step), counter, is_unsigned = bounds, test.arguments[0], UNSIGNED in op.properties
    body, rest = Block(), Block()
    _jump(b, test, [lower, *start])
    b.enter(test)
    _fork(
        b,
        b.create(arith.CMPI, counter, upper, predicate="ult" if is_unsigned else "slt").result,
        Edge(body),
        Edge(rest),
    )
    b.enter(body)
    values = run()
    if _may_wrap(upper, step, is_unsigned):  # The last step is cut short at the upper bound.
        step = b.create(arith.MINUI, step, b.create(arith.SUBI, upper, counter).result).result
    latch = _jump(b, test, [b.create(arith.ADDI, counter, step).result, *values])
    b.enter(rest)
    return latch


def _may_wrap(upper: Value, step: Value, is_unsigned: bool) -> bool:
    """An index is taken to stay far from its limit, unless constants show that it does not."""
    limit, stride, type_ = known(upper, is_unsigned), known(step, is_unsigned), step.type
    if stride == 1 or (isinstance(type_, IntegerType) and None in (limit, stride)):
        return stride != 1
    width = type_.width if isinstance(type_, IntegerType) else INDEX.width
    reach = sum([_FAR if number is None else number for number in (limit, stride)])
    return bool(reach > 2 ** (width if is_unsigned else width - 1))


@TO_CF.on(scf.FOR)
def counted_loop(b: Converter, *operands: Value, region: Region, op: Operation) -> Values:
    b.require_branches(op)
    test = _header(region)
    _annotate(_count(b, op, operands[:3], operands[3:], test, lambda: b.inline(region, test.arguments)), op)
    return test.arguments[1:]


@TO_CF.on(scf.WHILE)
def conditional_loop(b: Converter, inits: Values, before: Region, after: Region, op: Operation) -> Values:
    """A second region that only hands its arguments back needs no block."""
    b.require_branches(op)
    last = after.entry.terminator
    only_forwards = after.entry.first is last and [*last.operands] == after.entry.arguments
    test, rest = _header(before), Block()
    body = test if only_forwards else _header(after)
    _jump(b, test, inits)
    condition, *forwarded = b.inline(before, b.enter(test).arguments)
    latch = _fork(b, condition, Edge(body, (*forwarded,)), Edge(rest))
    if not only_forwards:
        latch = _jump(b, test, b.inline(after, b.enter(body).arguments))
    _annotate(latch, op)
    b.enter(rest)
    return forwarded


@TO_CF.on(scf.PARALLEL, scf.FORALL)
def parallel_loop(b: Converter, region: Region, op: Operation) -> Values:
    """The iterations run in order, as a nest of loops, and each is reduced into the values so far."""
    b.require_branches(op)
    last, is_forall = region.entry.terminator, op.definition is scf.FORALL
    require(not (is_forall and (op.results or last.body.first)), "it writes tensors, which must first become buffers")
    ranges = forall_ranges(op) if is_forall else [op[name] for name in RANGE]
    numbers = dict.fromkeys([bound for bounds in ranges for bound in bounds if isinstance(bound, int)])
    constants: dict[object, Value] = {number: b.constant(IntegerAttr(number, INDEX)) for number in numbers}
    nest = [[constants.get(bound) or b.converted(bound) for bound in bounds] for bounds in zip(*ranges, strict=True)]

    def level(counters: Values, values: Values) -> Values:
        if len(counters) == len(nest):
            pairs = zip(last.regions, zip(values, b.inline(region, counters), strict=True), strict=False)
            return [b.inline(reduction, pair)[0] for reduction, pair in pairs]
        test = Block([INDEX, *op.result_types])
        counter, *carried = test.arguments
        _count(b, op, nest[len(counters)], values, test, lambda: level([*counters, counter], carried))
        return carried

    return level((), op.operands[len(op.operands) - len(op.results) :])
