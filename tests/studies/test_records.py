"""The recorded scores are those that today's code gives."""

import re
import shutil
import sys
from dataclasses import replace

import matplotlib.pyplot as plt
import pandas as pd
import pytest

from turnout_lib.book.pages import page
from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.evaluation.runner import run_jobs
from turnout_lib.files import PACKAGE, SHIPPED
from turnout_lib.methods.rbf import network
from turnout_lib.methods.table import OURS
from turnout_lib.studies.comparisons import curves
from turnout_lib.studies.records.recording import stale_methods
from turnout_lib.studies.records.registry import STUDIES, experiment, study
from turnout_lib.studies.records.store import all_scores, read_records

as_recorded = pytest.mark.skipif(sys.platform != "linux", reason="the 1-D CNN's probe rounds differently elsewhere")


@pytest.mark.parametrize("name", STUDIES)
@as_recorded
def test_a_record_is_current_and_says_where_it_came_from(name):
    assert not stale_methods(study(name)), f"Run: turnout record {name}"
    for record in read_records(name).values():
        assert all(record.provenance[key] for key in ("date", "commit", "data", "hardware", "versions"))
        assert record.provenance["probe"]["measures"] or record.provenance["probe"]["counts"]


@as_recorded
def test_a_change_to_one_method_leaves_the_others_current(monkeypatch):
    monkeypatch.setattr(network, "RIDGE", 1e-2)
    assert set(stale_methods(study("hydraulic"))) == {"plain RBF", "cost-sensitive RBF"}


@pytest.mark.parametrize(("is_checkout", "seeds"), [(True, 1), (False, 8)])
def test_only_an_edited_checkout_loses_a_chapter_s_records(monkeypatch, tmp_path, is_checkout, seeds):
    monkeypatch.setenv("TURNOUT_CACHE", str(tmp_path))
    monkeypatch.setattr(page, "IS_CHECKOUT", is_checkout)
    monkeypatch.setattr(page, "stale_methods", lambda _: {"alarms": "its probe gives other answers"})
    monkeypatch.delitem(experiment("som").parts, "forecasts")  # which is slow
    with plt.rc_context():
        assert page.Page("som", 0, quick=False).run().scores["seed"].nunique() == seeds


def test_other_settings_or_another_data_hash_make_records_stale():
    health = study("health")
    assert stale_methods(replace(health, methods=health.methods | {"SOM": [7]})) == {"SOM": "its settings have changed"}
    assert set(stale_methods(replace(health, data=lambda: ["0" * 64])).values()) == {"the data has changed"}


def test_rewording_every_error_costs_nothing_and_changing_a_fault_does(turnout, tmp_path):
    shutil.copytree(PACKAGE, tmp_path / PACKAGE.name)
    shutil.copytree(SHIPPED / "data", tmp_path / "data")
    reworded = 0
    for path in (tmp_path / PACKAGE.name).rglob("*.py"):
        text, count = re.subn(r'(Error\(\s*f?")', r"\1Sorry. ", path.read_text("utf-8"))
        reworded += count
        if count:
            path.write_text(text, "utf-8")
    assert reworded > 50
    assert "current" in turnout("record", "--check", "rbf", cwd=tmp_path).stdout
    catalogue = tmp_path / "data" / "catalogue.yml"
    catalogue.write_text(catalogue.read_text("utf-8").replace("by: [0.05, 0.5]", "by: [0.05, 0.6]"), "utf-8")
    assert "the data has changed" in turnout("record", "--check", "rbf", cwd=tmp_path, status=1).stdout


def assert_recorded(name, jobs, seed):
    """Another processor may round otherwise, and so turn a few close calls."""
    fresh, scores = Evidence(pd.concat(run_jobs(jobs))), all_scores(read_records(name).values())
    kept = Evidence(scores[scores["seed"] == seed])
    for setting in fresh.settings:
        for method in fresh.methods(setting):
            now, then = (side.confusion(setting, method) for side in (fresh, kept))
            assert now.sum(axis=1)[lambda n: n > 0].to_dict() == then.sum(axis=1)[lambda n: n > 0].to_dict()
            assert now.sub(then, fill_value=0).abs().sum().sum() / 2 <= 0.03 * now.sum().sum()


def test_a_slice_of_the_simulated_study():
    assert_recorded("curves", [curves.job(method, "ZD6", 1) for method in (OURS, "SVM", "nearest neighbour")], 1)


def test_a_slice_of_the_real_study(real_data):
    assert_recorded("actuator", study("actuator").jobs(OURS)[:1], 0)
