"""How a dialect is stated: records of ops, types and attributes, their constraints and effects, and the registry."""
