"""A plugin for the growth benchmark: a script's loop that asks for the text of one op after another."""

from pyopt import Pass


class PrintEachOp(Pass):
    """Turn each op into text."""

    name = "print-each-op"

    def run(self, module):
        self.count("characters", sum(len(str(op)) for op in module.walk()))
        return False
