import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.evaluation.outcome import LEAK_FREE, Outcome
from turnout_lib.evaluation.readings import choose, out_of_fold, reading_table
from turnout_lib.evaluation.severity import BANDS, measure_by_severity, severity_table
from turnout_lib.simulate.fleet import simulate_fleet

FLEET = simulate_fleet("ZD6", {"normal": 30, "obstruction": 30}, 6, 0)


class KnowsItsMachines(BaseEstimator):
    def fit(self, X, y):
        self.machines_ = set(X.meta["turnout"])
        return self

    def predict(self, X):
        return np.where(X.meta["turnout"].isin(self.machines_), "seen", "new")


def test_validation_folds_keep_machines_apart():
    assert set(out_of_fold(KnowsItsMachines(), FLEET, 3, seed=0)) == {"new"}


def test_the_table_shows_every_reading_and_the_choice():
    first, second = Outcome(0), Outcome(1)
    assert choose(first, "input", {"padded": 2.0, "stretched": 1.0}, min) == "stretched"
    assert choose(second, "input", {"padded": 1.0, "stretched": 1.0}, min) == "padded"
    table = reading_table(Evidence(pd.concat([first.scores, second.scores])), "input", "cost", ".1f")
    assert table.to_numpy().tolist() == [["1.5", "50% of runs"], ["1.0", "50% of runs"]]


def test_severity_bands_are_thirds_and_hold_only_faults():
    outcome = Outcome(0)
    measure_by_severity(outcome, LEAK_FREE, "m", FLEET, (FLEET.meta["severity"] > 2 / 3).to_numpy())
    assert outcome.scores["n"].sum() == 30
    assert severity_table(Evidence(outcome.scores), LEAK_FREE, ["m"]).loc["m", list(BANDS)].tolist() == [
        "0%",
        "0%",
        "100%",
    ]
