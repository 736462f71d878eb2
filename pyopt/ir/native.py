"""`mypyc_attr`, which speaks to the compiler, without a package to install for it."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mypy_extensions import mypyc_attr
else:

    def mypyc_attr(**_):
        return lambda kind: kind


__all__ = ["mypyc_attr"]
