"""Starting a hook: the launcher, the bytecode cache, the entry point and the deadline."""
