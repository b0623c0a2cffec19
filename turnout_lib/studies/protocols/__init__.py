"""One module for each chapter's experiment. Each has ``simulate(seed, quick)`` and ``run(data, seed, quick, ...)``."""
