"""One module or package per subcommand of `guardpack`."""
