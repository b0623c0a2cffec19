"""Figures and tables: data in, ``Axes`` or ``DataFrame`` out."""
