"""What each part of the assignment is worth, and how a result becomes points."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from pydantic import BaseModel
from sklearn.metrics import f1_score, recall_score

from turnout_lib.book.course.exam import papers

BALANCED_ACCURACY = "balanced accuracy"
#: The row of a student's ``scores`` that predicts their balanced accuracy on the test set.
EXPECTED = "expected"


@dataclass(frozen=True)
class Part:
    """A part that is marked by rule. It earns nothing at the result ``none_at``, everything at ``full_at``."""

    name: str
    points: int
    none_at: float
    full_at: float

    def points_for(self, result: float) -> float:
        """The points, in proportion between the two ends."""
        share = (result - self.none_at) / (self.full_at - self.none_at)
        return self.points * float(np.clip(share, 0, 1))


#: Marked by F1. Copies of a curve that is nearly all zeros look like other such curves, so full marks need less than 1.
COPIES = Part("copies", points=10, none_at=0.4, full_at=0.9)
#: Marked by the worst score's distance from the key's, which allows for a few copies missed.
LEAK = Part("leak", points=10, none_at=0.09, full_at=0.04)
#: Marked by the share of the way from ``Key.floor`` to ``Key.target``. A student's repair is never quite exact.
LABELS = Part("labels", points=20, none_at=0, full_at=0.85)
#: Marked by the distance between the expected and the achieved score. An honest estimate is a few points out by chance.
ESTIMATE = Part("estimate", points=5, none_at=0.16, full_at=0.08)
#: Marked by the share of right answers, of which each earns the same.
RAILWAY = Part("railway", points=25, none_at=0, full_at=1)
PARTS = (COPIES, LEAK, LABELS, ESTIMATE, RAILWAY)
#: Work that version 0.2.0 handed out has no railway paper, and is marked by the rubric that its students were given.
_PARTS_WITHOUT_RAILWAY = (
    replace(COPIES, points=20),
    Part(LEAK.name, points=15, none_at=0.08, full_at=0.03),
    Part(LABELS.name, points=25, none_at=0, full_at=1),
    Part(ESTIMATE.name, points=10, none_at=0.12, full_at=0.05),
)
#: The lecturer marks the written report.
REPORT_POINTS = 30
#: The target counts as at least this far above the floor. Only a key of version 0.2.0 can have them closer.
_LEAST_CLIMB = 0.05


class Key(BaseModel):
    """What marking needs to know of one student's task, beside the test set's labels."""

    student: str
    #: For the id of each copy, that of its original.
    originals: dict[str, str]
    leak_scores: dict[str, float]
    #: The balanced accuracy of ``CurveClassifier`` on the files as they were handed out.
    floor: float
    #: That of a plain random forest, once the copies and the monitor's defect are gone.
    target: float
    #: The key of the railway questions.
    railway: papers.Key | None = None

    @property
    def parts(self) -> tuple[Part, ...]:
        """The parts that this student is marked on."""
        return PARTS if self.railway else _PARTS_WITHOUT_RAILWAY


def label_scores(truth: np.ndarray, answers: np.ndarray) -> dict[str, float]:
    """Balanced accuracy and macro-F1, over the classes of ``truth``."""
    options = {"labels": np.unique(truth), "average": "macro", "zero_division": 0}
    return {BALANCED_ACCURACY: recall_score(truth, answers, **options), "macro-F1": f1_score(truth, answers, **options)}


def copies_f1(key: Key, claimed: Mapping[str, str]) -> float:
    """F1 of the ``claimed`` copies. One is right if it is a copy, and is paired with its original or another copy of that."""
    right = sum(
        copy != twin and key.originals.get(copy) == key.originals.get(twin, twin) for copy, twin in claimed.items()
    )
    return 2 * right / (len(claimed) + len(key.originals))


def leak_error(key: Key, stated: Mapping[str, float]) -> float:
    """The greatest distance of the three ``stated`` scores from the key's."""
    return max(abs(stated.get(name, np.inf) - score) for name, score in key.leak_scores.items())


def climb(key: Key, achieved: float) -> float:
    """How much of the way from the floor to the target the ``achieved`` balanced accuracy has come."""
    return (achieved - key.floor) / max(key.target - key.floor, _LEAST_CLIMB)


def estimate_error(key: Key, stated: Mapping[str, float], achieved: float) -> float:
    """How far out the student's prediction was. It earns nothing for labels that earn nothing, whose score is easy to predict."""
    return abs(stated.get(EXPECTED, np.inf) - achieved) if achieved > key.floor else np.inf
