"""What the ops of `mhlo` cost."""

from pyopt.definitions.costs import movement, state_costs
from pyopt.dialects.mhlo import mhlo

state_costs(mhlo, {"copy": movement})
