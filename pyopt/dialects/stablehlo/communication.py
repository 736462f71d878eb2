"""The ops by which processes talk to one another and to the host. All but the ids have effects."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from operator import mul

from pyopt.definitions.binding import require
from pyopt.definitions.constraints import AnyOf, Exactly, Variadic
from pyopt.definitions.ops import OpDef
from pyopt.definitions.properties import ANY_ATTRIBUTE, FLAG, STRING, Property, array_of
from pyopt.definitions.records import record_property
from pyopt.definitions.storage import Storage
from pyopt.dialects.shared.sizes import is_permutation
from pyopt.dialects.stablehlo import kinds
from pyopt.dialects.stablehlo.attributes import TOKEN_TYPE, ChannelHandle, FutureType, MeshAxesGroups
from pyopt.dialects.stablehlo.bodies import accumulators
from pyopt.dialects.stablehlo.common import define, define_pure, signature_of
from pyopt.dialects.stablehlo.kinds import AXIS, MATRIX, PAIRS, TENSOR, TENSORS, TOKEN, Rows
from pyopt.dialects.stablehlo.shapes import (
    Dim,
    Tensor,
    dims_of,
    require_axis,
    require_length,
    require_types,
    scalar,
    tensor_of,
)
from pyopt.dialects.stablehlo.slices import DYNAMIC_SLICE, DYNAMIC_UPDATE_SLICE, SLICE
from pyopt.ir.attributes import ArrayAttr, Attribute, IntegerAttr
from pyopt.ir.blocks import Region
from pyopt.ir.elements import ElementsAttr
from pyopt.ir.operations import Operation
from pyopt.ir.traits import Trait
from pyopt.ir.types import I32, IntegerType, TensorType, Type

Groups = Rows | MeshAxesGroups
_GROUPS = Property(
    "2D tensor of i64, or #stablehlo.replica_group_mesh_axes",
    lambda a: MATRIX.accepts(a) or isinstance(a, MeshAxesGroups),
    decode=lambda a: a if isinstance(a, MeshAxesGroups) else MATRIX.decode(a),
    encode=MATRIX.encode,
)
_CHANNEL = record_property(ChannelHandle)

REPLICA_ID, PARTITION_ID = (
    define_pure(
        f"{what}_id",
        f"The number of the {what} that runs it.",
        results={"result": Exactly(scalar(IntegerType(32, "u")))},
        syntax="attr-dict `:` type($result)",
    )
    for what in ("replica", "partition")
)


def _collective(mnemonic: str, summary: str, *, single: bool = False, reduces: bool = False, **more: Property) -> OpDef:
    return define(
        mnemonic,
        summary,
        operands={"operand": TENSOR} if single else {"operands": TENSORS},
        properties={"replica_groups": _GROUPS, "channel_handle": _CHANNEL.or_none(), **more},
        regions=["computation"] * reduces,
        results={"result": TENSOR} if single else {"results": TENSORS},
    )


ALL_GATHER = _collective(
    "all_gather", "Joins the operands of all processes of a group.", all_gather_dim=AXIS, use_global_device_ids=FLAG
)
ALL_REDUCE = _collective(
    "all_reduce", "Combines the operands of all processes of a group.", reduces=True, use_global_device_ids=FLAG
)
ALL_TO_ALL = _collective(
    "all_to_all",
    "Each process of a group splits its operands, sends a part to each, and joins what it gets.",
    split_dimension=AXIS,
    concat_dimension=AXIS,
    split_count=kinds.COUNT,
)
REDUCE_SCATTER = _collective(
    "reduce_scatter",
    "As `all_reduce`, but each process gets only its part of the result.",
    single=True,
    reduces=True,
    scatter_dimension=AXIS,
    use_global_device_ids=FLAG,
)
COLLECTIVE_BROADCAST = _collective(
    "collective_broadcast", "Sends the operands of one process of a group to all.", has_dynamic_root=FLAG
)
COLLECTIVE_BROADCAST.storage = Storage(added=["has_dynamic_root"])
COLLECTIVE_REDUCE = _collective(
    "collective_reduce",
    "Combines the operands of all processes of a group, for one of them.",
    reduces=True,
    use_global_device_ids=FLAG,
    has_dynamic_root=FLAG,
)
COLLECTIVE_PERMUTE = define(
    "collective_permute",
    "Sends the operand from each source process to its target.",
    operands={"operand": TENSOR},
    properties={"source_target_pairs": PAIRS, "channel_handle": _CHANNEL.or_none()},
    results={"result": TENSOR},
)
CROSS_REPLICA_SUM = define(
    "cross-replica-sum",
    "Sums the operands of all replicas of a group.",
    operands={"operand": TENSOR},
    properties={"replica_groups": MATRIX},
    results={"result": TENSOR},
)
CROSS_REPLICA_SUM.infer(lambda operand: operand)


def _check_groups(op: Operation, *, may_be_ragged: bool = False) -> None:
    """Groups of different sizes are filled up with -1."""
    groups, is_global = op["replica_groups"], "use_global_device_ids" in op.properties
    require(not is_global or _channel(op) > 0, "expects a positive channel id with use_global_device_ids")
    if isinstance(groups, MeshAxesGroups):
        return
    ids = [number for group in groups for number in group if number != -1 or not may_be_ragged]
    require(ids or not is_global, "expects replica groups with use_global_device_ids")
    require(is_permutation(ids), f"expects the replica groups to name 0 to {len(ids) - 1}, each once")


def _channel(op: Operation) -> int:
    return 0 if op["channel_handle"] is None else int(op["channel_handle"].handle)


def group_size(op: Operation) -> int | None:
    """The number of processes in each group, unless it depends on the number of partitions or replicas."""
    groups = op["replica_groups"]
    if isinstance(groups, MeshAxesGroups) or (_channel(op) > 0 and not op["use_global_device_ids"]):
        return None
    return (len(groups[0]) or None) if groups else None


def resized(type_: Tensor, axis: int, size: int | None, element: Type | None = None) -> Tensor:
    dims = dims_of(type_)
    dims[axis] = Dim(size)
    return tensor_of(dims, element or type_.element)


def _require_multiple(whole: int | None, part: int | None, name: str) -> None:
    require(whole != 0 and part != 0, f"expects {name} not to be empty")
    require(
        whole is None or part is None or whole % part == 0, f"expects {name} to divide {whole} into parts of {part}"
    )


@ALL_GATHER.constrain
def check_all_gather(op: Operation, operands: Sequence[Tensor], all_gather_dim: int, results: Sequence[Tensor]) -> None:
    _check_groups(op)
    require_length("the results", results, len(operands), "operand")
    for operand, result in zip(operands, results, strict=True):
        require_axis("all_gather_dim", all_gather_dim, len(operand.shape))
        require_types("the result", [result], [resized(operand, all_gather_dim, None)])
        _require_multiple(result.shape[all_gather_dim], operand.shape[all_gather_dim], "all_gather_dim")


@REDUCE_SCATTER.constrain
def check_reduce_scatter(
    op: Operation, operand: Tensor, scatter_dimension: int, computation: Region, result: Tensor
) -> None:
    _check_groups(op)
    require_axis("scatter_dimension", scatter_dimension, len(operand.shape))
    (element,) = accumulators(computation, [operand])
    require_types("the result", [result], [resized(operand, scatter_dimension, None, element)])
    _require_multiple(operand.shape[scatter_dimension], result.shape[scatter_dimension], "scatter_dimension")


@ALL_GATHER.infer
def all_gathered_types(op: Operation, operands: Sequence[Tensor], all_gather_dim: int) -> list[Type]:
    """How far the gathered dimension grows is left open where the result states it."""
    return [_regrouped(op, each, all_gather_dim, place, mul) for place, each in enumerate(operands)]


@REDUCE_SCATTER.infer
def scattered_type(op: Operation, operand: Tensor, scatter_dimension: int, computation: Region) -> Type:
    return _regrouped(op, operand.with_element(*accumulators(computation, [operand])), scatter_dimension, 0, _share)


def _share(size: int, count: int) -> int:
    require(size % count == 0, f"cannot scatter a dimension of the size {size} among {count} processes")
    return size // count


def _regrouped(op: Operation, operand: Tensor, axis: int, place: int, resize: Callable[[int, int], int]) -> Tensor:
    require_axis("the dimension", axis, len(operand.shape))
    size, count = operand.shape[axis], group_size(op)
    is_stated = any(getattr(result.type, "shape", ())[axis] is not None for result in op.results[place : place + 1])
    return resized(operand, axis, None if is_stated or not size or not count else resize(size, count))


def _data(op: Operation, operands: Sequence[Tensor]) -> Sequence[Tensor]:
    """With a dynamic root, the last operand says which process is the root for each of the others."""
    data = operands[:-1] if "has_dynamic_root" in op.properties else operands
    require(data, "expects at least one operand with data")
    fits = all(roots is Tensor((len(data),), I32) for roots in operands[len(data) :])
    require(fits, f"expects its last operand, the roots, to be a tensor<{len(data)}xi32>")
    return data


@ALL_REDUCE.infer
@COLLECTIVE_REDUCE.infer
def combined_types(op: Operation, operands: Sequence[Tensor], computation: Region) -> list[Type]:
    _check_groups(op, may_be_ragged=True)
    return [each.with_element(*accumulators(computation, [each])) for each in _data(op, operands)]


@COLLECTIVE_BROADCAST.infer
def broadcast_types(op: Operation, operands: Sequence[Tensor], replica_groups: Groups) -> Sequence[Type]:
    if not isinstance(replica_groups, MeshAxesGroups):
        _require_distinct_ids("the replica groups", [number for group in replica_groups for number in group])
    return _data(op, operands)


def _require_distinct_ids(what: str, ids: Sequence[int]) -> None:
    require(min(ids, default=0) >= 0, f"expects no negative id in {what}")
    require(len(set(ids)) == len(ids), f"expects no id twice in {what}")


@ALL_TO_ALL.infer
def exchanged_types(
    op: Operation, operands: Sequence[Tensor], split_dimension: int, concat_dimension: int, split_count: int
) -> list[Type]:
    _check_groups(op)
    groups, types = op.properties["replica_groups"], list[Type]()
    fits = not isinstance(groups, ElementsAttr) or (groups.type.shape or ())[1] == split_count
    require(fits, f"expects replica groups of the size {split_count}, the split_count")
    for operand in operands:
        dims = dims_of(operand)
        require_axis("split_dimension", split_dimension, len(dims))
        require_axis("concat_dimension", concat_dimension, len(dims))
        size = dims[split_dimension].size
        require((size or 0) % split_count == 0, f"cannot split a dimension of the size {size} into {split_count} parts")
        dims[split_dimension] = Dim(*[n and n // split_count for n in dims[split_dimension]])
        dims[concat_dimension] = Dim(*[n and n * split_count for n in dims[concat_dimension]])
        types.append(tensor_of(dims, operand.element))
    return types


def _check_pairs(source_target_pairs: Rows | None) -> None:
    for side, name in enumerate(("sources", "targets")):
        _require_distinct_ids(f"the {name}", [pair[side] for pair in source_target_pairs or ()])


COLLECTIVE_PERMUTE.constrain(_check_pairs)
COLLECTIVE_PERMUTE.infer(lambda operand: operand)

_RECEIVED = Variadic(AnyOf(kinds.tensors(*kinds.PLAIN, kinds.QUANT, kinds.PER_AXIS, static=True), TOKEN))
_SENT = {"inputs": Variadic(kinds.ANY_QUANT_TENSOR), "token": TOKEN}
_TRANSFER = {
    "channel_handle": _CHANNEL,
    "is_host_transfer": kinds.FALSE_BY_DEFAULT,
    "source_target_pairs": PAIRS.or_none(),
}
INFEED = define(
    "infeed",
    "Reads tensors from the host's queue.",
    operands={"token": TOKEN},
    properties={"infeed_config": STRING.defaulting(""), "layout": array_of(ANY_ATTRIBUTE, "array attribute").or_none()},
    results={"results": _RECEIVED},
)
OUTFEED = define(
    "outfeed",
    "Writes tensors to the host's queue.",
    operands=_SENT,
    properties={"outfeed_config": STRING.defaulting("")},
    results={"result": TOKEN},
)
SEND = define("send", "Sends tensors over a channel.", operands=_SENT, properties=_TRANSFER, results={"result": TOKEN})
RECV = define(
    "recv",
    "Receives tensors from a channel.",
    operands={"token": TOKEN},
    properties=_TRANSFER,
    results={"results": _RECEIVED},
)
SEND.storage = RECV.storage = Storage(added=["source_target_pairs"])


@INFEED.constrain
@RECV.constrain
def check_received(results: Sequence[Type]) -> None:
    fits = results and results[-1] is TOKEN_TYPE and all(isinstance(type_, TensorType) for type_ in results[:-1])
    require(fits, "expects its results to be any number of tensors, and then one token")


@INFEED.constrain
def check_infeed_layout(layout: Sequence[Attribute] | None, results: Sequence[Type]) -> None:
    if layout is not None:
        require_length("layout", layout, len(results) - 1, "tensor that it reads")
        fits = all(isinstance(e, ArrayAttr) and all(isinstance(n, IntegerAttr) for n in e.elements) for e in layout)
        require(fits, "expects each layout to be an array of integers")


@SEND.constrain
@RECV.constrain
def check_channel(
    op: Operation, channel_handle: ChannelHandle, is_host_transfer: bool, source_target_pairs: Rows | None
) -> None:
    over_host = (2, "device to host") if op.definition is SEND else (3, "host to device")
    wanted, meaning = over_host if is_host_transfer else (1, "device to device")
    require(channel_handle.type == wanted, f"expects a channel of the type {wanted}, {meaning}")
    _check_pairs(source_target_pairs)


ASYNC_START = define(
    "async_start",
    "Starts the one collective or slice in its region, and gives a future of the result.",
    operands={"operands": Variadic(kinds.VALUE)},
    regions=["body"],
    results={"result": kinds.FUTURE},
    traits=Trait.ONE_BLOCK | Trait.ISOLATED,
)
ASYNC_DONE = define(
    "async_done", "Waits for a future.", operands={"operand": kinds.FUTURE}, results={"result": kinds.VALUE}
)
_ASYNCHRONOUS = (
    *(ALL_GATHER, ALL_REDUCE, ALL_TO_ALL, COLLECTIVE_BROADCAST, COLLECTIVE_PERMUTE, COLLECTIVE_REDUCE, REDUCE_SCATTER),
    *(SLICE, DYNAMIC_SLICE, DYNAMIC_UPDATE_SLICE),
)


@ASYNC_START.verify_regions
def check_started_op(op: Operation) -> None:
    ops = list(op.body)
    if len(ops) != 2 or ops[0].name not in [definition.name for definition in _ASYNCHRONOUS]:
        raise op.error("expects its region to hold one collective or slice, and a return")


ASYNC_START.infer_arguments(lambda operands: operands)


@ASYNC_START.infer
def future_type(operands: Sequence[Type], body: Region) -> Type:
    taken, given = signature_of(body)
    require(taken == tuple(operands), "expects its region's arguments to have the types of its operands")
    require(len(given) == 1, "expects its region to return one value")
    return FutureType(given)


@ASYNC_DONE.infer
def awaited_type(operand: FutureType) -> Type:
    require(len(operand.types) == 1, "expects a future of one value")
    return operand.types[0]
