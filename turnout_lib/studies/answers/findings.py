"""Sentences that someone wrote about the records. Each comes with a check, so that it can't outlive its evidence."""

from collections.abc import Iterable
from typing import TypeVar

import numpy as np

from turnout_lib.errors import BuildError

Text = TypeVar("Text", bound=str)


def borne_out(text: Text, holds: bool | Iterable[bool]) -> Text:
    """``text``, if everything that it says still ``holds``."""
    if not np.all(list(holds) if isinstance(holds, Iterable) else holds):
        raise BuildError(f"The records no longer bear out this finding, so it must be rewritten: {text}")
    return text
