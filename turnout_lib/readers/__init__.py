"""Users' files in: curves, logs, labels and maintenance, as people and monitoring systems really save them.

Every reader takes the same first steps:

1. ``sources`` lists the files behind a path: a file, a folder or an archive.
2. ``formats`` turns each into a grid of text, whatever its format and encoding.
3. ``tables`` finds the header, and sets titles and totals aside.
4. ``columns`` gives each column by its *role*, such as ``turnout`` or ``time``, which ``headers`` reads from its name.

For curves, ``layouts`` then turns each table into *traces*: a trace is the samples of one channel of one throw, with what
its row says about them. ``curves.read_curves`` cleans the traces and gathers them into throws, also called operations.

Nothing is dropped or assumed silently. Each step reports to a ``Remarks``, in words from ``wordings``, or refuses the file.
"""
