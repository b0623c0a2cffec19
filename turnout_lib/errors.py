"""The errors that users are meant to see."""


class InputError(ValueError):
    """A file or setting can't be used. The message names the file, the row and the cause."""


class BuildError(RuntimeError):
    """A chapter's cell, or the rendering of the site, failed."""
