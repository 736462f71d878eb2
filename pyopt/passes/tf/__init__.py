"""TensorFlow's passes."""

PASSES: dict[str, str] = {
    "tf-executor-tpu-v1-island-inlining": "tpu_island_inlining.TPUIslandInlining",
    "tfr-canonicalize": "tfr_canonicalize.TFRCanonicalize",
    "tfr-decompose": "tfr_decompose.TFRDecompose",
    "tfrt-remove-tf-if-const-args": "remove_if_const_args.RemoveTFIfConstArgs",
}
