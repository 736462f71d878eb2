"""The elements in which two outcomes differ by more than the tolerance."""

from __future__ import annotations

from typing import Any

import numpy as np

from pyopt.ir.elements import scalar_type
from pyopt.ir.types import FloatType
from pyopt.running.arrays import Array, convert, widened
from pyopt.running.comparing import are_equal, by_parts, first_false, spell_element
from pyopt.running.scalars import is_integer
from pyopt.running.values import spell_shape
from pyopt.workbench.checking.outcomes import PRINTED, Seen
from pyopt.workbench.checking.trials import NotChecked, are_alike

_NOISE_MARGIN = 2


class Yardstick:
    """Says which elements agree. Two floats do if they differ by no more than `tolerance * (|old| + scale)`.

    The scale is the typical size of an element of that result: in this trial, or if that is greater, in the first.
    """

    def __init__(self, tolerance: float, only_finite: bool) -> None:
        self.tolerance = tolerance
        self.only_finite = only_finite
        self._first_scales: dict[str, float] = {}

    def meet(self, name: str, old: Seen) -> None:
        if name not in self._first_scales and _format(old):
            self._first_scales[name] = min(_typical(_wide(old.array)), 1.0)

    def scale(self, name: str, old: Seen) -> float:
        scale = max(_typical(_wide(old.array)), self._first_scales.get(name, 0.0))
        return scale if old.words is None else min(scale, 1.0)  # Printed numbers need have nothing in common.

    def bound(self, name: str, old: Seen) -> Array:
        """How far each float may move. What a target may flush to zero does not count."""
        format_, sizes = _format(old), abs(_wide(old.array))
        tolerance = max(self.tolerance, 2.0 ** (1 - format_.fraction_bits))
        flushed = 2.0 ** (2 - format_.bias) if format_.exponent_bits >= 8 else 2 * format_.to_float(1)
        return np.asarray(
            tolerance * np.where(np.isfinite(sizes), sizes, 0) + tolerance * self.scale(name, old) + flushed
        )

    def disagree(self, name: str, old: Seen, new: Seen) -> Array:
        """For each element, or for all at once if the shapes differ."""
        if old.array.shape != new.array.shape:
            return np.array(True)
        if old.words is not None and new.words is not None:
            return ~self._words_agree(name, old, new, old.words, new.words)
        after = convert(new.array, old.element) if is_integer(old.element) else new.array
        if not after.dtype.hasobject and after.size < 2**16 and after.tobytes() == old.array.tobytes():
            return np.array(False)
        return ~np.broadcast_to(self._agree(name, old, after), after.shape)

    def _agree(self, name: str, old: Seen, after: Array) -> Any:
        before = old.array
        if not _format(old):
            return are_equal(before, after)
        if not self.tolerance:
            agree = by_parts(_is_same_float, before, after)
        elif not (agree := are_equal(before, after)).all():
            agree = agree | (_distance(before, after) <= self.bound(name, old))
        return agree | ~np.isfinite(_wide(before)) if self.only_finite else agree

    def _words_agree(self, name: str, old: Seen, new: Seen, before: Array, after: Array) -> Array:
        """Two numbers may be near, unless both are integers."""
        agree = np.asarray(before == after)
        if not agree.all():
            is_whole = np.array([(a + b).replace("-", "").isdigit() for a, b in zip(before, after, strict=True)])
            is_number = ~np.isnan(old.array) | (np.char.endswith(before.astype(str), "nan"))
            is_number &= ~np.isnan(new.array) | (np.char.endswith(after.astype(str), "nan"))
            agree |= is_number & ~is_whole & self._agree(name, old, new.array)
        return agree


def _format(part: Seen) -> Any:
    """That of its floats, if NumPy holds them. Any other elements must be equal."""
    scalar = scalar_type(part.element)
    return scalar.format if isinstance(scalar, FloatType) and not part.array.dtype.hasobject else None


def _wide(floats: Array) -> Array:
    floats = widened(floats)
    return floats.astype(np.complex128 if floats.dtype.kind == "c" else np.float64)


def _typical(floats: Array) -> float:
    sizes = abs(floats[np.isfinite(floats) & (floats != 0)])
    return float(np.median(sizes)) if sizes.size else 0.0


def _distance(a: Array, b: Array) -> Array:
    """0 between equal floats, and infinite where only one is finite or a number."""
    a, b = _wide(a), _wide(b)
    if a.dtype.kind == "c":
        return np.asarray(np.maximum(_distance(a.real, b.real), _distance(a.imag, b.imag)))
    return np.where(are_equal(a, b), 0, np.nan_to_num(abs(a - b), nan=np.inf, posinf=np.inf))


def _is_same_float(x: Array, y: Array) -> Any:
    return are_equal(x, y) & ((x != 0) | (np.signbit(x) == np.signbit(y)))


class Difference:
    """The elements of one result, buffer or global in which two outcomes differ, and for which nothing accounts."""

    def __init__(self, name: str, old: Seen, new: Seen, yardstick: Yardstick) -> None:
        if not are_alike(old.element, new.element):
            raise NotChecked("the pass changed its type")
        self.name, self.old, self.new, self.yardstick = name, old, new, yardstick
        yardstick.meet(name, old)
        self.where = yardstick.disagree(name, old, new)
        self.noise: Any = 0.0
        """How far each element has been seen to move by rounding alone."""

    def __bool__(self) -> bool:
        return bool(self.where.any())

    def excuse_unspecified(self, variant: Seen | None) -> None:
        """`variant` is what the old version gives if it makes other choices."""
        varies = np.True_ if variant is None else self.yardstick.disagree(self.name, self.old, variant)
        self.where = self.where & ~varies if self._has_one_shape or not varies.ndim else self.where

    def excuse_noise(self, variant: Seen | None) -> None:
        """`variant` is what the old version gives if it rounds differently."""
        is_measured = variant is not None and variant.array.shape == self.old.array.shape and self._has_one_shape
        if variant is None or not is_measured or not _format(self.old):
            self.excuse_unspecified(variant)
            return
        self.noise = np.maximum(self.noise, _distance(self.old.array, variant.array))
        allowed = _NOISE_MARGIN * np.maximum(self.noise, self._usual_noise())
        allowed += self.yardstick.bound(self.name, self.old)
        self.where = self.where & ~(_distance(self.old.array, self.new.array) <= allowed)

    @property
    def _has_one_shape(self) -> bool:
        return bool(self.old.array.shape == self.new.array.shape)

    def _usual_noise(self) -> float:
        """By chance, a few runs hardly move some elements."""
        finite = np.asarray(self.noise)[np.isfinite(self.noise)]
        return float(np.median(finite)) if finite.size else np.inf

    @property
    def is_drowned(self) -> bool:
        """Whether rounding alone moves it by as much as its own size, so that any value would pass."""
        scale = self.yardstick.scale(self.name, self.old) if np.any(self.noise) else np.inf
        return bool(_NOISE_MARGIN * self._usual_noise() >= scale)

    def varies_in(self, variant: Seen | None) -> bool:
        """Whether the first element that differs is yet another in `variant`, which the new version gave."""
        varies = self.yardstick.disagree(self.name, self.new, variant) if variant else np.array(False)
        return self._has_one_shape and bool(np.broadcast_to(varies, self.where.shape)[self._first])

    @property
    def _first(self) -> tuple[int, ...]:
        return first_false(~self.where) or ()

    def spell(self, now: str | None = None) -> str:
        """`now` takes the place of the new value."""
        old, new, index = self.old, self.new, self._first
        if old.words is not None and new.words is not None:
            return _spell_words(self.name, [*old.words, ""], [*new.words, ""], index)
        if not self._has_one_shape:
            return (
                f"{self.name} had the shape {spell_shape(old.array.shape)}, and now has {spell_shape(new.array.shape)}"
            )
        was, value = (spell_element(convert(part.array, old.element), index, old.element) for part in (old, new))
        return f"{f'element {list(index)} of ' * bool(index)}{self.name} was {was}, and {now or f'is now {value}'}"

    def extent(self) -> str | None:
        """How many elements differ, and by how much. None where `spell` has said it all."""
        old, new = self.old, self.new
        if old.words is not None or not self._has_one_shape or not (old.array.size > 1 or _format(old)):
            return None
        where = np.broadcast_to(self.where, old.array.shape)
        count = f"{int(where.sum())} of the {where.size} elements of " * (where.size > 1)
        text = f"{count}{self.name} differ{'s' * (int(where.sum()) == 1)}"
        if not _format(old):
            return text
        distances = np.where(where, _distance(old.array, new.array), 0)
        worst = tuple(map(int, np.unravel_index(int(distances.argmax()), where.shape)))
        if not np.isfinite(distances[worst]):
            return text if count else None
        if not count:
            return f"{text} by {distances[worst]:.3g}"
        size = _typical(_wide(old.array))
        return f"{text}, by up to {distances[worst]:.3g} at {list(worst)}; a typical element has the size {size:.3g}"


def _spell_words(name: str, old: list[str], new: list[str], index: tuple[int, ...]) -> str:
    place = index[0] if index else next(n for n, (a, b) in enumerate(zip(old, new, strict=False)) if a != b)
    was, now = (f"'{words[place]}'" if words[place] else "missing" for words in (old, new))
    return f"{f'word {place + 1} of ' * (name == PRINTED)}{name} was {was}, and is now {now}"
