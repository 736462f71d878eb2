"""`--reduce`: the smallest module that can be found for which a test still holds.

Each kind of cut is tried at all its sites at once, then on halves, quarters and so on, until no kind helps.
"""

from __future__ import annotations

from collections.abc import Callable

from pyopt.ir.diagnostics import PyoptError
from pyopt.ir.limits import deep_recursion
from pyopt.ir.operations import Operation
from pyopt.ir.verifier import verify
from pyopt.workbench.cuts import Cut, all_cuts


def _size(module: Operation, text: str) -> tuple[int, int, int]:
    ops = list(module.walk())
    return len(ops), sum(len(op.operands) for op in ops), len(text)


class Reducer:
    def __init__(self, module: Operation, show: Callable[[Operation], str], holds: Callable[[str], bool]) -> None:
        self.module = module
        self.show = show
        self.holds = holds
        self.text = show(module)
        """The best so far."""
        self.size = _size(module, self.text)
        self._failed: set[int] = set()

    def run(self) -> None:
        size = None
        with deep_recursion():
            while size != self.size:
                size = self.size
                for cut in all_cuts(lambda: self.module):
                    self._exhaust(cut)

    def _exhaust(self, cut: Cut) -> None:
        """From the last sites to the first, so that users go before what they use."""
        count = step = len(cut.sites(self.module))
        while step and count:
            end = count
            while end > 0:
                start = max(end - step, 0)
                if self._try(cut, start, end):
                    count = len(cut.sites(self.module))
                end = min(start, count)
            step = min(step // 2 + (step > 2 and step % 2), count) if step > 1 else 0

    def _try(self, cut: Cut, start: int, end: int) -> bool:
        candidate = self.module.clone()
        try:
            cut.apply(candidate, cut.sites(candidate)[start:end])
            verify(candidate)
            text = self.show(candidate)
        except PyoptError:
            return False
        size = _size(candidate, text)
        if size >= self.size or hash(text) in self._failed:
            return False
        if not self.holds(text):
            self._failed.add(hash(text))
            return False
        self.text, self.module, self.size = text, candidate, size
        return True
