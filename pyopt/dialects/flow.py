"""IREE's `flow` dialect: its executables are described, and the rest is carried."""

from pyopt.dialects._executables import describe_dispatchable
from pyopt.ir.definitions import Dialect

flow = Dialect("flow")
describe_dispatchable(flow)
