"""The recorded scores are those that today's code gives."""

import pandas as pd
import pytest

from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.evaluation.runner import run_jobs
from turnout_lib.methods.table import OURS
from turnout_lib.studies.comparisons import actuator, curves
from turnout_lib.studies.records.recording import RECORDERS, current_code
from turnout_lib.studies.records.store import read_record


@pytest.mark.parametrize("name", RECORDERS)
def test_a_record_is_current_and_says_where_it_came_from(name):
    facts = read_record(name).provenance
    assert facts["code"] == current_code(name), f"The code has changed. Run: turnout record {name}"
    assert all(facts[key] for key in ("commit", "data", "hardware", "versions"))


def assert_recorded(name, jobs, seed):
    """Another processor may round otherwise, and so turn a few close calls."""
    fresh, scores = Evidence(pd.concat(run_jobs(jobs))), read_record(name).scores
    kept = Evidence(scores[scores["seed"] == seed])
    for setting in fresh.settings:
        for method in fresh.methods(setting):
            now, then = (side.confusion(setting, method) for side in (fresh, kept))
            assert now.sum(axis=1)[lambda n: n > 0].to_dict() == then.sum(axis=1)[lambda n: n > 0].to_dict()
            assert now.sub(then, fill_value=0).abs().sum().sum() / 2 <= 0.03 * now.sum().sum()


def test_a_slice_of_the_simulated_study():
    jobs = [job for job in curves.fleet_jobs("ZD6", 1) if job.args[1] in (OURS, "SVM", "nearest neighbour")]
    assert len(jobs) == 3
    assert_recorded("curves", jobs, 1)


def test_a_slice_of_the_real_study(real_data):
    assert_recorded("actuator", actuator.jobs()[:1], 0)
