"""Decides whether two outcomes of a trial show a fault. If they differ, the old version says what else it may give."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from pyopt.ir.operations import Operation
from pyopt.running.choices import EXTREME, UNFRIENDLY, USUAL, Choices
from pyopt.running.errors import Poison, Stop
from pyopt.workbench.checking.differences import Difference, Yardstick
from pyopt.workbench.checking.outcomes import UNSEEN, Outcome, Seen
from pyopt.workbench.checking.trials import NotChecked, Skipped

_NOISY_RUNS = 8


class Change(NamedTuple):
    text: str
    extent: str | None = None
    """The size of the difference."""
    op: Operation | None = None
    """That at which one version stopped."""


class Side(NamedTuple):
    """One version in a trial."""

    outcome: Outcome
    choices: Choices
    rerun: Callable[[Choices], Outcome]

    def with_other_choices(self) -> Iterator[Outcome]:
        others = (*UNFRIENDLY, USUAL, *EXTREME) if self.outcome.has_chosen else ()
        return (self.rerun(choices) for choices in others if choices is not self.choices)

    def with_other_rounding(self) -> Iterator[Outcome]:
        for noise in range(1, _NOISY_RUNS + 1):
            if not (variant := self.rerun(self.choices._replace(noise=noise))).has_noise:
                return
            yield variant


def change_between(old: Side, new: Side, arguments: Sequence[Any], yardstick: Yardstick) -> Change | None:
    """What has changed, in words. No assertion fails in both. `arguments` are those of the first call."""
    if old.outcome.error or new.outcome.error:
        return _change_of_ending(old, new, yardstick)
    differences = _differences(old.outcome, new.outcome, arguments, yardstick)
    if not any(differences):
        return _lost_free(old.outcome, new.outcome)
    _heed_doubts(old.outcome)
    for variant in old.with_other_choices():
        if variant.error:
            raise Skipped("whether it fails depends on what it leaves unspecified")
        for difference in filter(None, differences):
            difference.excuse_unspecified(variant.seen.get(difference.name))
        if not any(differences):
            return None
    for variant in old.with_other_rounding() if yardstick.tolerance else ():
        for difference in () if variant.error else filter(None, differences):
            difference.excuse_noise(variant.seen.get(difference.name))
        if not any(differences):
            if all(difference.is_drowned for difference in differences if difference.old.array.size):
                raise Skipped("its results differ, but rounding alone changes them as much")
            return None
    first = next(filter(None, differences))
    return Change(_spell(first, new), first.extent())


def _lost_free(before: Outcome, after: Outcome) -> Change | None:
    """More leaks alone are no change: they come with the buffers that tensors become."""
    if after.leaks <= before.leaks or after.frees >= before.frees:
        return None
    _heed_doubts(before)
    return Change(f"the number of buffers that it never frees was {before.leaks}, and is now {after.leaks}")


def _change_of_ending(old: Side, new: Side, yardstick: Yardstick) -> Change:
    _heed_doubts(old.outcome)
    variants = {"what it leaves unspecified": old.with_other_choices()}
    variants |= {"rounding": old.with_other_rounding()} if yardstick.tolerance else {}
    for cause, outcomes in variants.items():
        if any(_ending(variant) is not _ending(old.outcome) for variant in outcomes):
            raise Skipped(f"whether it fails depends on {cause}")
    if old.outcome.error:
        now = new.outcome.error.message if new.outcome.error else "nothing fails"
        return Change(f"{old.outcome.error.message}, and now {now}")
    assert new.outcome.error
    if new.outcome.error.cause is Poison and _shows_unspecified(old):
        raise Skipped("it gives what it leaves unspecified, which may be poison")
    return Change(f"it ran to its end, and now {new.outcome.error.message}", op=new.outcome.error.diagnostic.op)


def _ending(outcome: Outcome) -> type[Stop] | None:
    return outcome.error.cause if outcome.error else None


def _shows_unspecified(side: Side) -> bool:
    exactly = Yardstick(0, only_finite=False)
    return any(any(_differences(side.outcome, variant, (), exactly)) for variant in side.with_other_choices())


def _heed_doubts(before: Outcome) -> None:
    """Poison comes from one input. Any other reason holds for the function."""
    if before.doubts:
        raise (Skipped if before.suspicion else NotChecked)(f"its results differ, as they may: {before.doubts[0]}")


def _differences(before: Outcome, after: Outcome, arguments: Sequence[Any], yardstick: Yardstick) -> list[Difference]:
    """A buffer that was a tensor is the function's own. A tensor that was a buffer is as that was given."""
    given = {f"argument {index}": value for index, value in enumerate(arguments)}
    pairs = [(name, old, after.seen.get(name)) for name, old in before.seen.items()]
    return [
        Difference(name, old, new or Seen(given[name], old.element), yardstick)
        for name, old, new in pairs
        if (new or name in given) and old is not UNSEEN and new is not UNSEEN
    ]


def _spell(difference: Difference, new: Side) -> str:
    if not (new.outcome.has_chosen and difference.varies_in(new.rerun(USUAL).seen.get(difference.name))):
        return difference.spell()
    suspicion = new.outcome.suspicion
    return difference.spell("is now unspecified" + (f", since {suspicion.message}" if suspicion else ""))
