"""StableHLO's passes."""

PASSES: dict[str, str] = {
    "stablehlo-aggressive-folder": "optimize.AggressiveFolder",
    "stablehlo-aggressive-simplification": "optimize.AggressiveSimplification",
    "stablehlo-canonicalize-dynamism": "canonicalize_dynamism.CanonicalizeDynamism",
    "stablehlo-check-shape-assertions": "check_shape_assertions.CheckShapeAssertions",
    "stablehlo-legalize-composite-to-call": "composite_to_call.LegalizeCompositeToCall",
    "stablehlo-refine-arguments": "refine_arguments.RefineArguments",
    "stablehlo-refine-shapes": "refine_shapes.RefineShapes",
    "stablehlo-target-independent-optimization": "optimize.TargetIndependentOptimization",
}
