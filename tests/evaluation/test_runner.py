import shutil
from functools import partial
from math import sqrt
from uuid import uuid4

import pytest
from sklearn.pipeline import make_pipeline

from turnout_lib import PSOSVC
from turnout_lib.evaluation import fingerprint
from turnout_lib.evaluation.fingerprint import code_digest, digest
from turnout_lib.evaluation.runner import run_jobs
from turnout_lib.simulate.fleet import simulate_fleet
from turnout_lib.studies.records.recording import on_cluster
from turnout_lib.studies.records.seeds import run_seeds


def test_finished_jobs_survive_a_failure_and_are_not_run_again(tmp_path):
    with pytest.raises(ValueError, match=r"domain|nonnegative"):
        run_jobs([partial(uuid4), partial(sqrt, -1)], tmp_path)
    assert len(list(tmp_path.iterdir())) == 1
    assert run_jobs([partial(uuid4)], tmp_path) == run_jobs([partial(uuid4)], tmp_path) != run_jobs([partial(uuid4)])


def test_digests_follow_data_and_nested_settings():
    a, b = (simulate_fleet("ZD6", {"normal": 5}) for _ in range(2))
    assert digest(a) == digest(b)
    b.values[3][0, 10] += 0.01
    assert digest(a) != digest(b)
    assert digest(make_pipeline(PSOSVC())) == digest(make_pipeline(PSOSVC())) != digest(make_pipeline(PSOSVC(c1=1)))


def test_the_code_digest_follows_imports_but_not_comments(tmp_path, monkeypatch):
    monkeypatch.setattr(fingerprint, "PACKAGE", shutil.copytree(fingerprint.PACKAGE, tmp_path / "turnout_lib"))
    swarm, module = tmp_path / "turnout_lib" / "methods" / "swarm.py", ["turnout_lib.methods.pso_svc"]
    before = code_digest(module)
    swarm.write_text(swarm.read_text().replace("Minimise", "Lower") + "# a remark\n")
    assert code_digest(module) == before
    swarm.write_text(swarm.read_text().replace("0.2 *", "0.3 *"))
    assert code_digest(module) != before


def test_serial_parallel_and_cluster_runs_agree():
    distributed = pytest.importorskip("distributed")

    def tallies(**runner):
        return [outcome.scores.query("measure == ''") for outcome in run_seeds("rbf", [0, 1], quick=True, **runner)]

    serial, parallel = tallies(), tallies(workers=2)
    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        on_cluster(cluster.scheduler_address),
    ):
        clustered = tallies(workers=-1)
    assert all(a.equals(b) and a.equals(c) for a, b, c in zip(serial, parallel, clustered, strict=True))
