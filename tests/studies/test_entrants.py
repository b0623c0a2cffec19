import pytest

from turnout_lib.errors import InputError
from turnout_lib.methods import table
from turnout_lib.studies.entrants import absent, entrants


def test_without_the_extras_their_methods_are_left_out_and_named(monkeypatch):
    monkeypatch.setattr(table, "find_spec", lambda package: None)
    assert absent("curves") == ["MiniRocket", "QUANT", "MultiRocket-Hydra", "DTW nearest neighbour"]
    assert set(entrants(None, "curves")) == set(table.CURVE_METHODS) - set(absent("curves"))
    assert absent("logs") == []
    with pytest.raises(InputError, match="'peers' extra"):
        entrants("DTW nearest neighbour", "curves")
    with pytest.raises(InputError, match="'encoder' extra"):
        entrants(table.TRANSFORMER, "logs")


def test_the_transformer_runs_only_when_it_is_named(monkeypatch):
    monkeypatch.setattr(table, "find_spec", lambda package: package)
    assert list(entrants(None, "logs")) == ["TextClassifier", "LLDA + PSO-SVM"]
    assert list(entrants(table.TRANSFORMER, "logs")) == [table.TRANSFORMER]
