"""What `mhlo` ops compute."""

from pyopt.dialects.mhlo import COPY

COPY.evaluate(lambda operand: [operand])
