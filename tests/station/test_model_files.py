"""Model files outlive the code. Releases 0.1.0 and 0.2.0 wrote those in ``format-1`` and ``format-2``: never make them again."""

import io
import json
import pickle
import warnings
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.svm import SVC

from turnout_lib import InputError, load_model, read_curves, read_logs, save_model
from turnout_lib.methods import features
from turnout_lib.methods.storing_sklearn import SupportVectorMachine
from turnout_lib.methods.table import METHODS, Request
from turnout_lib.simulate.fleet import simulate_fleet
from turnout_lib.simulate.logs import simulate_logs
from turnout_lib.station.model.trained import Model
from turnout_lib.studies.comparisons.probes import cut_down

FORMAT_1 = Path(__file__).with_name("format-1")
RELEASED = sorted(Path(__file__).parent.glob("format-*/*.json"))
OFFERED = [method for method in METHODS if method.command]


def assert_answers(model, expected):
    path = FORMAT_1 / "inputs" / expected["input"]
    inputs = read_logs(path).texts if model.kind == "logs" else read_curves(path)
    assert model.classifier.predict(inputs).tolist() == expected["predict"]
    if "predict_proba" in expected:
        assert np.allclose(model.classifier.predict_proba(inputs), expected["predict_proba"], atol=1e-4)
    found = model.diagnose(inputs)
    for name, column in pd.DataFrame(**expected["diagnose"]).items():
        if name in ("diagnosis", "level1", "evidence"):
            assert found[name].tolist() == column.tolist()
        else:
            assert np.allclose(found[name].astype(float), column.astype(float), 1e-4, 1e-4, equal_nan=True), name


@pytest.mark.parametrize("answers", RELEASED, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_released_model_gives_the_same_answers_and_still_does_when_saved_again(answers, tmp_path):
    expected = json.loads(answers.read_text("utf-8"))
    model = load_model(answers.with_suffix(".model"))
    assert_answers(model, expected)
    save_model(model, tmp_path / "again")
    assert_answers(load_model(tmp_path / "again"), expected)


@pytest.mark.parametrize("name", ["format-1/curves", "format-2/curves", "format-1/logs", "format-2/logs"])
def test_a_released_model_gives_sets_from_its_probabilities(name):
    model = load_model(FORMAT_1.parent / f"{name}.model")
    path = FORMAT_1 / "inputs" / json.loads((FORMAT_1.parent / f"{name}.json").read_text("utf-8"))["input"]
    inputs = read_logs(path).texts if model.kind == "logs" else read_curves(path)
    chances = pd.DataFrame(model.classifier.predict_proba(inputs), columns=model.classifier.classes_)
    assert all(chances.loc[row, found].sum() >= 0.9 for row, found in enumerate(model.classifier.predict_set(inputs)))


def test_format_1_keeps_its_reference():
    model = load_model(FORMAT_1 / "reference-only.model")
    assert (model.classifier, model.channels) == (None, ("A", "B", "C"))
    assert len(model.throws) == len(model.examples) == 24


@pytest.mark.parametrize("method", OFFERED, ids=lambda method: method.name)
def test_every_method_survives_saving_and_names_no_class(method, tmp_path):
    fleet = simulate_fleet("ZD6", {"normal": 20, "obstruction": 6, "poor brushes": 6}, 4, 810)
    data = simulate_logs(60) if method.reads == "logs" else fleet
    inputs = getattr(data, "texts", data)
    with warnings.catch_warnings(action="ignore"):
        fitted = cut_down(method.build(Request())).fit(inputs, data.labels)
    facts = {"scores": {"folds": 0}, "channels": ("current",), "peaks": [7.0]}
    save_model(Model(method.reads, method.command, fitted, "test", True, **facts), tmp_path / "m")
    assert (load_model(tmp_path / "m").classifier.predict(inputs) == fitted.predict(inputs)).all()
    assert "turnout_lib" not in zipfile.Path(tmp_path / "m", "classifier.json").read_text("utf-8")


@given(st.integers(2, 5), st.integers(0, 999))
def test_the_stored_svm_equals_scikit_learns(classes, seed):
    rng = np.random.default_rng(seed)
    X, y, new = rng.normal(size=(40, 3)), np.arange(40) % classes, rng.normal(size=(30, 3))
    ours, theirs = SupportVectorMachine(C=3).fit(X, y), SVC(C=3).fit(X, y)
    assert np.allclose(ours.decision_function(new), theirs.decision_function(new))
    assert (ours.predict(new) == theirs.predict(new)).all()


def test_a_model_whose_answers_would_change_is_refused(tmp_path, monkeypatch):
    save_model(load_model(FORMAT_1 / "statistics-pso-svm.model"), tmp_path / "m")
    measure = features.stage_statistics
    monkeypatch.setattr(features, "stage_statistics", lambda *arguments: 1.05 * measure(*arguments))
    with pytest.raises(InputError, match=r"no longer gives the answers.*scikit-learn \d"):
        load_model(tmp_path / "m")


class Trap:
    def __init__(self, path):
        self.path = path

    def __setstate__(self, state):
        Path(state["path"]).touch()


def test_damaged_and_foreign_files_are_refused_and_run_nothing(tmp_path):
    save_model(load_model(FORMAT_1 / "elm.model"), good := tmp_path / "good")
    with zipfile.ZipFile(good) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    trap = Trap(str(tmp_path / "ran"))
    np.save(pickled := io.BytesIO(), np.array([trap]))
    changes = {
        "pickled array": {next(name for name in parts if name.endswith(".npy")): pickled.getvalue()},
        "foreign part": {"classifier.json": json.dumps({"part": "os.system", "settings": {}, "fitted": {}})},
        "later": {"manifest.json": json.dumps(json.loads(parts["manifest.json"]) | {"version": 3})},
    }
    for name, change in changes.items():
        with zipfile.ZipFile(tmp_path / name, "w") as archive:
            for part, content in (parts | change).items():
                archive.writestr(part, content)
    (tmp_path / "pickle").write_bytes(pickle.dumps(trap))
    (tmp_path / "cut").write_bytes(good.read_bytes()[:-99])
    for name in (*changes, "pickle", "cut"):
        with pytest.raises(InputError, match=r"damaged|Upgrade"):
            load_model(tmp_path / name)
    assert not (tmp_path / "ran").exists()
    with zipfile.ZipFile(tmp_path / "add-on.zip", "w") as other:
        other.writestr("manifest.json", '{"name": "an add-on"}')
    for name in ("pickle", "add-on.zip"):
        with pytest.raises(InputError, match="is not a model"):
            save_model(load_model(good), tmp_path / name)
