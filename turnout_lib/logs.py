"""The ``Logs`` container."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from turnout_lib.curves.container import SKIPPED_COLUMNS


@dataclass(eq=False)
class Logs:
    """Documents, with a row of ``meta`` each: ``file``, ``label``, ``label2`` (the finer class) and ``turnout``.

    Index it with a slice, positions or a mask to get some of the documents.

    Parameters
    ----------
    texts : list of str
        The documents.
    meta : DataFrame
        A row for each document. ``turnout`` names the train or machine, where the data does.
    source : str
        Where the documents came from.
    simulated : bool
        Whether they are simulated.
    notes : list of str
        What the reader assumed or left out.
    skipped : DataFrame
        The rows or files that couldn't be read, and why.
    descriptions : dict
        For a class, some sentences on what it means.

    Examples
    --------
    >>> from turnout_lib.simulate.logs import simulate_logs
    >>> logs = simulate_logs(20, seed=0)
    >>> len(logs[:5].texts)
    5
    """

    texts: list[str]
    meta: pd.DataFrame
    source: str = ""
    simulated: bool = False
    notes: list[str] = field(default_factory=list)
    skipped: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=SKIPPED_COLUMNS))
    descriptions: dict[str, list[str]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.texts)

    def __getitem__(self, key: Any) -> "Logs":
        rows = np.arange(len(self))[key]
        return replace(self, texts=[self.texts[i] for i in rows], meta=self.meta.iloc[rows].reset_index(drop=True))

    @property
    def level(self) -> str:
        """The finest column of labels that every labelled document has: ``label2`` or ``label``."""
        finer = self.meta.loc[self.labels != "", "label2"]
        return "label2" if len(finer) and (finer != "").all() else "label"

    @property
    def labels(self) -> np.ndarray:
        """Each document's first-level class, or an empty string."""
        return self.meta["label"].to_numpy(dtype=str)
