"""The IR: operations, blocks, regions, values, types, attributes, locations and symbols, and their rules."""
