"""Tools for finding out what a pipeline does: diffs, dumps, reduction, generated tests and graphs."""
