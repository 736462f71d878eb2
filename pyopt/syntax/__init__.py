"""Text in and out: the reader, the printer, op formats and carried ops."""
