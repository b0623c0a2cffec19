from concurrent.futures import ThreadPoolExecutor
from functools import partial
from math import sqrt
from uuid import uuid4

import numpy as np
import pytest
from sklearn.pipeline import make_pipeline

from turnout_lib import PSOSVC, LSTMForecaster
from turnout_lib.evaluation.fingerprint import job_digest, settings_digest
from turnout_lib.evaluation.runner import on_cluster, run_jobs
from turnout_lib.simulate.fleet import simulate_fleet
from turnout_lib.studies.records.registry import experiment


def test_finished_jobs_survive_a_failure_and_are_not_run_again(tmp_path):
    with pytest.raises(ValueError, match=r"domain|nonnegative"):
        run_jobs([partial(uuid4), partial(sqrt, -1)], tmp_path)
    assert len(list(tmp_path.iterdir())) == 1
    assert run_jobs([partial(uuid4)], tmp_path) == run_jobs([partial(uuid4)], tmp_path) != run_jobs([partial(uuid4)])


@pytest.mark.parametrize("digest", [job_digest, settings_digest])
def test_digests_follow_data_and_nested_settings(digest):
    a, b = (simulate_fleet("ZD6", {"normal": 5}) for _ in range(2))
    assert digest(a) == digest(b)
    b.values[3][0, 10] += 0.01
    assert digest(a) != digest(b)
    assert digest(make_pipeline(PSOSVC())) == digest(make_pipeline(PSOSVC())) != digest(make_pipeline(PSOSVC(c1=1)))


def test_seeds_hold_on_threads():
    def losses(seed):
        return LSTMForecaster(epochs=5, random_state=seed).fit(np.sin(np.arange(200))).losses_

    with ThreadPoolExecutor(4) as threads:
        together = np.array(list(threads.map(losses, range(4))))
    alone = np.array([losses(seed) for seed in range(4)])
    # Each thread has its own number of OpenMP threads, and so its own rounding. Another seed changes far more.
    assert together == pytest.approx(alone, rel=0.01)
    assert together != pytest.approx(np.roll(alone, 1, axis=0), rel=0.1)


def test_serial_parallel_and_cluster_runs_agree():
    distributed = pytest.importorskip("distributed")

    paper = experiment("rbf")

    def tallies(**runner):
        return [
            outcome.scores.query("measure == ''")
            for outcome in paper.run([0, 1], paper.probe_data(), True, paper.probe_settings, **runner)
        ]

    serial, parallel = tallies(), tallies(workers=2)
    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        on_cluster(cluster.scheduler_address),
    ):
        clustered = tallies(workers=-1)
    assert all(a.equals(b) and a.equals(c) for a, b, c in zip(serial, parallel, clustered, strict=True))
