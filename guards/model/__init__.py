"""The types that the other packages pass to each other. Nothing here does any I/O."""
