"""The errors that users are meant to see."""


class InputError(ValueError):
    """A file or setting can't be used.

    The message names the file, the row and the cause and, where a setting would settle it, that setting. The ``turnout``
    command prints it without a traceback, and exits with status 2.

    Examples
    --------
    >>> from turnout_lib import InputError, read_curves
    >>> try:
    ...     read_curves("nowhere.csv")
    ... except InputError as error:
    ...     print(error)
    nowhere.csv: no such file.
    """


class BuildError(RuntimeError):
    """A chapter's cell, or the rendering of the site, failed."""
