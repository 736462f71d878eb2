"""What a pass is, and what runs it: the pass manager, options, pipeline text and plugins."""
