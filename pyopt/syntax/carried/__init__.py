"""All that is guessed about the custom syntax of ops that pyopt does not define."""
