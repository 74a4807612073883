"""The files and the repository as they will be when a step of a call runs.

Each earlier effect becomes a few `changes`. A `Forecast` answers a question about a path by going
back through the changes that reach it, and only then to the disk or git, so moving a large folder
costs no more than moving a file. A step that may or may not have run leaves both outcomes.
"""
