"""How control and values go through the regions of `scf` ops."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from pyopt.definitions.interfaces import Flow, RegionBranch, Relay, Relaying, counted_flows
from pyopt.dialects.scf.common import yields
from pyopt.dialects.scf.trip_counts import ConstantOf, known, trip_count
from pyopt.ir.operations import Operation


def one_of_its_regions(choose: Callable[[Operation, int], int] | None = None) -> RegionBranch:
    """For an op that runs one region once. `choose` gives the index of that region for a value of its operand."""

    def flows(op: Operation) -> Iterator[Flow]:
        yield from (Flow(op, region, (), ()) for region in op.regions if region.blocks)
        yield from (Flow(last, None, last.operands, op.results) for last in yields(op))

    def may_take(flow: Flow, constant_of: ConstantOf) -> bool:
        if (
            choose is None
            or flow.target is None
            or (value := known(flow.origin.operands[0], False, constant_of)) is None
        ):
            return True
        return flow.target is flow.origin.regions[choose(flow.origin, value)]

    return RegionBranch(flows, may_take)


def _counted_may_take(flow: Flow, constant_of: ConstantOf) -> bool:
    loop = flow.origin.parent_op if flow.origin.definition.is_terminator else flow.origin
    trips = trip_count(loop, constant_of) if loop else None
    if trips is None:
        return True
    if loop is flow.origin:
        return trips == 0 if flow.target is None else trips > 0
    return flow.target is None or trips > 1


def _conditional_flows(op: Operation) -> Iterator[Flow]:
    before, after = op.regions
    test, last = before.entry.terminator, after.entry.terminator
    yield Flow(op, before, op.operands, before.entry.arguments)
    yield Flow(test, after, test.operands[1:], after.entry.arguments)
    yield Flow(test, None, test.operands[1:], op.results)
    yield Flow(last, before, last.operands, before.entry.arguments)


def _conditional_may_take(flow: Flow, constant_of: ConstantOf) -> bool:
    if flow.origin.name != "scf.condition":
        return True
    goes_on = known(flow.origin.operands[0], False, constant_of)
    return goes_on is None or bool(goes_on) == (flow.target is not None)


def _conditional_relays(op: Operation) -> list[Relay]:
    before, after = (region.entry for region in op.regions)
    return [
        Relay([op, after.terminator], [before.arguments]),
        Relay([before.terminator], [after.arguments, op.results]),
    ]


RELAYS_TWICE = Relaying(_conditional_relays)
COUNTED_LOOP = RegionBranch(counted_flows, _counted_may_take)
CONDITIONAL_LOOP = RegionBranch(_conditional_flows, _conditional_may_take)
