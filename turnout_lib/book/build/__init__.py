"""Build the book: ``site.build`` is the way in.

``edition`` decides which chapters must run, ``execute`` runs each with papermill in one of the ``kernels``, ``store``
caches the notebooks, ``staging`` lays them out with their tables and figures, and ``render`` has Jupyter Book turn them
into the site.
"""
