"""One module per command, named after it.

A module's docstring is its help text. It defines `add_arguments(parser)` and `run(args)`, which returns the exit
status. `goodcall --help` imports them all, so each keeps its heavy imports inside functions.
"""
