"""IREE's `hal` dialect: its executables are described, and the rest is carried."""

from pyopt.definitions.dialects import Dialect
from pyopt.dialects._executables import describe_container, describe_export
from pyopt.ir.traits import Trait

hal = Dialect("hal", lazy=True)
describe_container(hal, "executable")
describe_container(hal, "executable.source", "objects")
describe_container(hal, "executable.variant", "target", "objects", "sources", traits=Trait.NONE)
describe_export(hal)
