"""IREE's `stream` dialect: its executables are described, and the rest is carried."""

from pyopt.definitions.dialects import Dialect
from pyopt.definitions.inlining import Inlining
from pyopt.dialects._executables import FUNCTION, describe_container, describe_export

stream = Dialect("stream", lazy=True)
stream.inlining = Inlining()
describe_container(stream, "executable")
describe_export(stream, FUNCTION)
