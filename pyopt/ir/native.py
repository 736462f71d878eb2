"""The names that speak to the compiler, without a package to install for them."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mypy_extensions import i64, mypyc_attr
else:
    i64 = int

    def mypyc_attr(**_):
        return lambda kind: kind


__all__ = ["i64", "mypyc_attr"]
