"""The `tensor` dialect: the ops that only compute a value are described as pure."""

from pyopt.definitions.dialects import Dialect
from pyopt.ir.traits import Trait

tensor = Dialect("tensor", lazy=True)
tensor.describe_pure(
    """
    bitcast cast collapse_shape concat dim empty expand_shape extract extract_slice from_elements gather insert
    insert_slice rank reshape scatter splat
    """
)
tensor.describe("yield", Trait.PURE | Trait.RETURN)
for _mnemonic in ("generate", "pad"):
    tensor.describe(_mnemonic, Trait.RECURSIVELY_PURE)
