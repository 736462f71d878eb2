"""Where the window of a convolution or a pool lies, as the op's attributes say."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from pyopt.definitions.binding import require
from pyopt.dialects.shared.sizes import Size
from pyopt.dialects.tf.records import setting, word
from pyopt.dialects.tf.sizes import Ints
from pyopt.ir.operations import Operation


class Slide(NamedTuple):
    """How a window moves along one dimension."""

    stride: int
    dilation: int
    padding: tuple[int, int] | None
    """None is `SAME`."""

    def reach(self, width: int) -> int:
        return (width - 1) * self.dilation + 1

    def places(self, size: Size, width: Size) -> Size:
        if size is None or self.padding is None:
            return size and -(-size // self.stride)
        if width is None:
            return None
        room = size + sum(self.padding) - self.reach(width) + self.stride
        require(room >= 0, f"has a window of {self.reach(width)} for a dimension of size {size}")
        return room // self.stride

    def edges(self, size: int, width: int) -> tuple[int, int]:
        """The padding before and after. `SAME` puts an odd element after."""
        if self.padding is not None:
            return self.padding
        needed = max((-(-size // self.stride) - 1) * self.stride + self.reach(width) - size, 0) if size else 0
        return needed // 2, needed - needed // 2


class Window(NamedTuple):
    slides: Sequence[Slide]
    """One for each dimension of the input."""
    channel: int
    space: Ints
    """The dimensions that are neither the batch, which is the first, nor the channel."""


def channel_of(op: Operation, rank: int) -> int:
    """The dimension that `data_format` names."""
    return 1 if word(op, "data_format", "NHWC", "NCHW", "NDHWC", "NCDHW")[1] == "C" and rank > 1 else rank - 1


def window_of(op: Operation) -> Window:
    rank, padding = len(setting(op, "data_format")), word(op, "padding", "SAME", "VALID", "EXPLICIT")
    channel, strides, dilations = channel_of(op, rank), op["strides"], setting(op, "dilations") or (1,) * rank
    for factors in (strides, dilations, *([] if setting(op, "ksize") is None else [op["ksize"]])):
        require(len(factors) == rank and min(factors) > 0, f"has {list(factors)} for {rank} positive numbers")
    edges = (setting(op, "explicit_paddings") or ()) if padding == "EXPLICIT" else (0,) * 2 * rank
    require(len(edges) == 2 * rank and min(edges) >= 0, f"needs {2 * rank} explicit paddings that are not negative")
    pairs = [None if padding == "SAME" else (edges[2 * axis], edges[2 * axis + 1]) for axis in range(rank)]
    slides = list(map(Slide, strides, dilations, pairs))
    for axis in (0, channel) if setting(op, "ksize") is None else ():
        require(slides[axis] in ((1, 1, None), (1, 1, (0, 0))), "can stride, dilate and pad only in space")
    return Window(slides, channel, [axis for axis in range(1, rank) if axis != channel])


def is_depthwise(op: Operation) -> bool:
    """Its filter ends in the channels and how many each gives, and not in those of one group and of the result."""
    return op.name.startswith("tf.Depthwise")


def patch_slides(op: Operation) -> list[Slide]:
    """Those of an `ExtractImagePatches`."""
    for factors in (op["ksizes"], op["strides"], op["rates"]):
        is_spatial = len(factors) == 4 and factors[0] == factors[3] == 1 == min(factors)
        require(is_spatial, f"has {list(factors)} for two positive numbers between two ones")
    padding = None if word(op, "padding", "SAME", "VALID") == "SAME" else (0, 0)
    return [Slide(stride, rate, padding) for stride, rate in zip(op["strides"], op["rates"], strict=True)]
