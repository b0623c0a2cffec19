"""What a study is."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import pandas as pd


@dataclass(frozen=True)
class Study:
    """An experiment that is too long for a build. Each of its methods is run, and recorded, apart from the others.

    A record goes stale when the method's settings, its probe or the study's data change, and for no other reason.

    Attributes
    ----------
    name : str
    methods : mapping
        Each method's name and its settings: estimators, numbers and text, in any lists and mappings.
    jobs : callable
        One method's runs at full size. Each returns an ``Outcome``'s scores.
    probe : callable
        One method's scores on a small fixed input, through the same code as its jobs. It takes about half a second, and
        needs no real data and no optional package.
    data : callable
        What identifies the data, without the real sets being at hand: the first seed's simulated ``Curves`` or ``Logs``,
        the ``published_hashes`` of real sets, and the seeds and sizes.
    costs : mapping, optional
        The cost of getting each class wrong, for the score ``"cost"``.
    tolerances : mapping
        For a method whose fitting magnifies rounding, the share by which its probe may move on another processor.
    """

    name: str
    methods: Mapping[str, Any]
    jobs: Callable[[str], Sequence[partial]]
    probe: Callable[[str], pd.DataFrame]
    data: Callable[[], Any]
    costs: Mapping[str, float] | None = None
    tolerances: Mapping[str, float] = field(default_factory=dict)
