"""The rules of `stablehlo`. `--canonicalize` has only the one below, as upstream's has.

The other modules fill the tables of `tables`, which StableHLO's own passes use.
"""

from pyopt.dialects.stablehlo import CASE, IF
from pyopt.dialects.stablehlo.rules.branches import take_known_branch

CASE.rewrite(take_known_branch)
IF.rewrite(take_known_branch)
