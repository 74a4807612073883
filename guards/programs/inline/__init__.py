"""The usual delete, write, read and shell-out calls in code that a command line carries."""
