"""IREE's `flow` dialect: its executables are described, and the rest is carried."""

from pyopt.definitions.dialects import Dialect
from pyopt.dialects._executables import describe_dispatchable

flow = Dialect("flow", lazy=True)
describe_dispatchable(flow)
