"""The passes, and the pipeline that runs them."""
