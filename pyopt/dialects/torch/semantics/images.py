"""Interpolation, at a regular spacing or at the places that a grid gives."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from pyopt.dialects.torch.semantics.common import Ints, computes, computing, like
from pyopt.running.arrays import Array
from pyopt.running.errors import Unsupported, undefined_if
from pyopt.running.state import reserve

Taps = list[tuple[Any, Any]]
"""The indices and the weights of each of the elements that go into a new one."""
Scales = Sequence[float | None] | None
_KEYS = -0.75
"""The parameter of the cubic kernel."""
_MODES = {"linear": "linear", "bilinear": "linear", "trilinear": "linear", "bicubic": "cubic"}
_MODES |= {"nearest": "nearest", "nearest-exact": "exact"}


def _cubic(x: Array) -> Any:
    return np.where(x <= 1, ((_KEYS + 2) * x - (_KEYS + 3)) * x * x + 1, _KEYS * (((x - 5) * x + 8) * x - 4))


def _around(places: Array, kernel: str) -> Taps:
    before = np.floor(places)
    fraction = places - before
    if kernel == "linear":
        return [(before, 1 - fraction), (before + 1, fraction)]
    return [(before + offset, _cubic(abs(fraction - offset))) for offset in range(-1, 3)]


def _taps(kernel: str, old: int, new: int, aligns: bool, scale: float | None, number: Any) -> Taps:
    """The places are computed in the precision of the tensor."""
    counts = np.arange(new, dtype=number)
    step = number(1 / scale) if scale else number(old) / number(max(new, 1))
    if kernel in ("nearest", "exact"):
        return [(np.floor((counts + (kernel == "exact") / 2) * step), None)]
    places = counts * (number(old - 1) / number(max(new - 1, 1))) if aligns else (counts + 0.5) * step - 0.5
    return _around(np.maximum(places, 0) if kernel == "linear" else places, kernel)


def _resize(kernel: str, x: Array, sizes: Ints | None, aligns: bool, scales: Scales) -> Array:
    factors = scales or [None] * (x.ndim - 2)
    sizes = sizes or [math.floor(size * (factor or 1)) for size, factor in zip(x.shape[2:], factors, strict=True)]
    reserve([*x.shape[:2], *sizes])
    number = np.float64 if x.dtype == np.float64 and kernel in ("linear", "cubic") else np.float32
    found = x
    for axis, (old, new, scale) in reversed(list(enumerate(zip(x.shape[2:], sizes, factors, strict=True), 2))):
        terms = []
        for places, weights in _taps(kernel, old, new, aligns, scale, number):
            taken = found.take(np.clip(places, 0, old - 1).astype(np.int64), axis)
            terms.append(taken if weights is None else taken * weights.reshape(-1, *[1] * (x.ndim - axis - 1)))
        found = sum(terms[1:], terms[0])
    return like(found if x.dtype.kind == "f" else np.rint(found), x)


def _upsample(kernel: str, x: Array, sizes: Ints | None, *settings: Any) -> Array:
    """The scales come one by one, or as one list."""
    aligns, scales = (settings[0], settings[1:]) if kernel in ("linear", "cubic") else (False, settings)
    is_listed = len(scales) == 1 and not isinstance(scales[0], float)
    return _resize(kernel, x, sizes, aligns, scales[0] if is_listed else scales)


_UPSAMPLERS = {
    "nearest": "upsample_nearest1d upsample_nearest2d upsample_nearest3d",
    "exact": "_upsample_nearest_exact1d _upsample_nearest_exact2d _upsample_nearest_exact3d",
    "linear": "upsample_linear1d upsample_bilinear2d upsample_trilinear3d",
    "cubic": "upsample_bicubic2d",
}
computing(
    {
        f"{name} {name}.vec": partial(_upsample, kernel)
        for kernel, names in _UPSAMPLERS.items()
        for name in names.split()
    }
)


@computes("upsample_nearest2d_backward")
def _nearest_gradient(gradient: Array, sizes: Ints, shape: Ints, *scales: float | None) -> Array:
    rows, columns = (
        np.minimum(_taps("nearest", old, new, False, scale, np.float32)[0][0], old - 1).astype(np.int64)
        for old, new, scale in zip(shape[2:], sizes, scales, strict=True)
    )
    sums = np.zeros(reserve(shape), gradient.dtype)
    places: Any = ..., rows[:, None], columns
    np.add.at(sums, places, gradient)
    return sums


@computes("__interpolate.size_list_scale_list")
def _interpolate(x: Array, sizes: Ints | None, scales: Sequence[float] | None, mode: str, *settings: Any) -> Array:
    aligns, recomputes, antialias = settings
    if mode not in _MODES or antialias:
        raise Unsupported(f"pyopt does not interpolate in the mode '{mode}'{' with antialiasing' * antialias}")
    if recomputes and scales:
        sizes, scales = [math.floor(size * scale) for size, scale in zip(x.shape[2:], scales, strict=True)], None
    return _resize(_MODES[mode], x, sizes, bool(aligns), scales)


def _brought_inside(places: Array, size: int, padding: int, aligns: bool) -> Any:
    """The padding is 0 for zeros, 1 for the border and 2 for a reflection."""
    if padding == 2:
        low, span = (0, size - 1) if aligns else (-0.5, size)
        places = low + span - abs(abs(places - low) % (2 * span or 1) - span)
    return np.clip(places, 0, size - 1) if padding else places


def _grid_taps(coordinates: Array, size: int, mode: int, padding: int, aligns: bool) -> Taps:
    """The mode is 0 for linear, 1 for nearest and 2 for cubic. Coordinates go from -1 to 1."""
    places = (coordinates + 1) / 2 * (size - 1) if aligns else ((coordinates + 1) * size - 1) / 2
    inside = partial(_brought_inside, size=size, padding=padding, aligns=aligns)
    if mode == 2:
        return [(inside(place), weight) for place, weight in _around(places, "cubic")]
    return [(np.rint(inside(places)), 1)] if mode else _around(inside(places), "linear")


@computes("grid_sampler grid_sampler_2d grid_sampler_3d")
def _sample(x: Array, grid: Array, *settings: Any) -> Any:
    sizes = x.shape[2:]
    undefined_if(
        grid.ndim != x.ndim or grid.shape[-1] != len(sizes), f"its grid does not fit the shape {list(x.shape)}"
    )
    reserve([x.shape[1], *grid.shape[:-1]])
    images, batch = np.moveaxis(x, 1, -1), np.arange(len(x)).reshape(-1, *[1] * len(sizes))
    found: Any = 0
    for taps in product(*[_grid_taps(grid[..., -1 - n], size, *settings) for n, size in enumerate(sizes)]):
        places, weights = zip(*taps, strict=True)
        is_inside = np.all([(place >= 0) & (place < size) for place, size in zip(places, sizes, strict=True)], 0)
        pixels = images[(batch, *[np.where(is_inside, place, 0).astype(np.int64) for place in places])]
        found = found + np.where(is_inside[..., None], pixels * np.asarray(math.prod(weights))[..., None], 0)
    return np.moveaxis(found, -1, 1)
