"""``python -m turnout_lib`` is the ``turnout`` command."""

from turnout_lib.cli import main

main()
