"""IREE's `stream` dialect: its executables are described, and the rest is carried."""

from pyopt.definitions.dialects import Dialect
from pyopt.dialects._executables import describe_dispatchable

stream = Dialect("stream", lazy=True)
describe_dispatchable(stream)
