"""The ``Logs`` container."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from turnout_lib.curves.container import SKIPPED_COLUMNS


@dataclass(eq=False)
class Logs:
    """Documents, with a row of ``meta`` each: ``file``, ``label``, ``label2`` (the finer class) and ``turnout``.

    ``turnout`` names the train or machine, where the data does. ``descriptions`` may hold some sentences on what each
    class means. The other attributes are as in ``Curves``.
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
