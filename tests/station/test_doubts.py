from dataclasses import replace

import numpy as np
import pytest

from turnout_lib import diagnose, diagnose_logs, train
from turnout_lib.simulate.fleet import simulate_fleet
from turnout_lib.simulate.logs import simulate_logs


def with_twins(data, fault, column="label"):
    """Every second example of a fault gets another name, so that no model can choose between the two."""
    names = data.meta[column].to_numpy().copy()
    names[np.flatnonzero(names == fault)[::2]] = "twin"
    return replace(data, meta=data.meta.assign(**{column: names}))


def fleet(seed):
    return simulate_fleet("S700K", {"normal": 160, "hard locking": 24, "early stop": 12}, 8, seed, (0.7, 1))


@pytest.fixture(scope="module")
def model():
    return train(with_twins(fleet(700), "hard locking"))


@pytest.mark.filterwarnings("error::UserWarning")
def test_the_reason_gives_both_faults_where_the_model_cant_choose(model):
    today = fleet(701)
    found = diagnose(today, model=model)
    operations = found.operations
    doubtful = operations[operations["reason"].str.contains("can't rule out")]
    assert set(today.labels[doubtful.index]) == {"hard locking"} and len(doubtful) >= 8
    for throw in doubtful.itertuples():
        assert {throw.diagnosis, throw.reason.partition("rule out ")[2]} == {"hard locking", "twin"}
        assert "无法排除" in throw.reason_zh and "hard locking" not in throw.reason_zh
    assert not any("unlike any" in note for note in found.notes)


def test_a_turnout_unlike_the_training_machines_is_named(model):
    today = fleet(701)
    stranger = today.meta["turnout"][0]
    values = [
        curve * (1.6 if name == stranger else 1) for curve, name in zip(today, today.meta["turnout"], strict=True)
    ]
    notes = diagnose(replace(today, values=values), model=model).notes
    assert any(note.startswith(f"The latest curves of {stranger} are unlike any") for note in notes)


def test_a_log_gets_the_other_fault_that_cant_be_ruled_out():
    past, today = simulate_logs(120, seed=700), simulate_logs(80, seed=701)
    past = replace(past, meta=past.meta.assign(label2=""))
    fault = past.meta["label"].mode()[0]
    operations, _ = diagnose_logs(today, train(with_twins(past, fault)))
    torn = operations[operations["diagnosis"].isin([fault, "twin"])]
    assert sum({log.diagnosis, log.alternative} == {fault, "twin"} for log in torn.itertuples()) >= 6
    assert (operations["alternative"] != operations["diagnosis"]).all()
