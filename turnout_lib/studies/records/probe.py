"""A probe: what a method gives on a small fixed input. If that changes, the method's recorded scores are stale."""

from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from turnout_lib.evaluation.outcome import is_resource
from turnout_lib.studies.study import Study

#: Processors round differently, which in most methods moves a measure by about a millionth. These allow for that.
TOLERANCE, ABSOLUTE_TOLERANCE = 1e-3, 1e-5
#: Rounding may also flip a close prediction. The share of predictions that may flip is the tolerance times this factor,
#: and one flip is always allowed.
FLIP_FACTOR = 0.3


@dataclass(frozen=True)
class Probe:
    """The cells of each confusion matrix, and the mean of each measure other than times and sizes."""

    counts: dict[str, int]
    measures: dict[str, float]

    @classmethod
    def of(cls, study: Study, method: str) -> "Probe":
        """Run a method's probe."""
        with threadpool_limits(1):
            scores = study.probe(method)
        scores = scores[~scores["measure"].map(is_resource)]
        keys = scores[["setting", "method", "measure", "truth", "predicted"]].astype(str).agg("|".join, axis=1)
        counted = scores["measure"] == ""
        counts = scores["n"][counted].groupby(keys).sum()
        return cls(counts.astype(int).to_dict(), scores["value"][~counted].groupby(keys).mean().to_dict())

    def agrees_with(self, other: "Probe", tolerance: float = TOLERANCE) -> bool:
        """Whether the two differ by no more than rounding could explain."""
        if self.measures.keys() != other.measures.keys():
            return False
        cells = self.counts.keys() | other.counts.keys()
        moved = sum(abs(self.counts.get(cell, 0) - other.counts.get(cell, 0)) for cell in cells)
        ours, theirs = ([probe.measures[name] for name in self.measures] for probe in (self, other))
        close = np.allclose(ours, theirs, tolerance, ABSOLUTE_TOLERANCE, equal_nan=True)
        flips = max(1, FLIP_FACTOR * tolerance * sum(self.counts.values()))
        return close and moved <= 2 * flips  # a flipped prediction leaves one cell and enters another
