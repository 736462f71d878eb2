"""The passes that show a module, or a part of it."""

PASSES: dict[str, str] = {
    "extract": "extract.Extract",
    "print-costs": "print_costs.PrintCosts",
    "view-op-graph": "op_graph.ViewOpGraph",
}
