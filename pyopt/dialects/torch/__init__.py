"""torch-mlir's `torch` dialect: PyTorch's ops, and the Python values and control flow around them.

An op of PyTorch's own gets its record when it is first met: see `records`. The others are here.
"""

from pyopt.dialects.torch.constants import *
from pyopt.dialects.torch.control import *
from pyopt.dialects.torch.dialect import torch as torch
from pyopt.dialects.torch.objects import *
from pyopt.dialects.torch.ops import *
from pyopt.dialects.torch.records import find_op
from pyopt.dialects.torch.types import *

torch.find_op = find_op
