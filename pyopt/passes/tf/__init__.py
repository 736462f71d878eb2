"""TensorFlow's passes."""

PASSES: dict[str, str] = {
    "tf-executor-break-up-islands": "break_up_islands.BreakUpIslands",
    "tf-executor-graph-pruning": "graph_pruning.GraphPruning",
    "tf-executor-island-coarsening": "island_coarsening.IslandCoarsening",
    "tf-executor-to-functional-conversion": "executor_to_functional.ExecutorToFunctional",
    "tf-executor-tpu-v1-island-coarsening": "tpu_island_coarsening.TPUIslandCoarsening",
    "tf-executor-tpu-v1-island-inlining": "tpu_island_inlining.TPUIslandInlining",
    "tf-executor-tpu-v1-island-outlining": "tpu_island_outlining.TPUIslandOutlining",
    "tf-functional-to-executor-conversion": "functional_to_executor.FunctionalToExecutor",
    "tfr-canonicalize": "tfr_canonicalize.TFRCanonicalize",
    "tfr-decompose": "tfr_decompose.TFRDecompose",
    "tfr-raise-to-tf": "tfr_raise_to_tf.TFRRaiseToTF",
    "tfrt-merge-tf-if-ops": "merge_if_ops.MergeTFIfOps",
    "tfrt-remove-tf-if-const-args": "remove_if_const_args.RemoveTFIfConstArgs",
}
