"""The protocols of the autoencoder and DBN papers."""

import numpy as np
import pytest

from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.evaluation.outcome import LEAK_FREE, Outcome
from turnout_lib.evaluation.splits import split
from turnout_lib.studies.papers.autoencoder import choices as autoencoder_choices
from turnout_lib.studies.papers.autoencoder import design as autoencoder
from turnout_lib.studies.papers.autoencoder import diagnostics
from turnout_lib.studies.papers.dbn import choices as dbn_choices
from turnout_lib.studies.papers.dbn import design as dbn
from turnout_lib.studies.papers.trials import chosen
from turnout_lib.studies.records.store import evidence_of, read_records


def winner(study, question, score):
    return chosen(evidence_of([read_records(study)[question]]), question, score)


@pytest.mark.parametrize(
    ("question", "candidates", "used"),
    [
        (
            autoencoder_choices.READING,
            autoencoder_choices.READINGS,
            autoencoder.READING | {"fault_masks": autoencoder.MASKS["fault_masks"]},
        ),
        (autoencoder_choices.RIVAL_READING, autoencoder_choices.RIVAL_READINGS, autoencoder.RIVAL_READING),
        (autoencoder_choices.REPAIR, autoencoder_choices.REPAIRS, autoencoder.REPAIR),
    ],
)
def test_the_autoencoder_uses_what_validation_chose(question, candidates, used):
    assert candidates[winner("autoencoder", question, autoencoder.SCORE)] == used


def test_the_dbn_uses_what_validation_chose():
    assert dbn_choices.READINGS[winner("dbn", dbn_choices.READING, "accuracy")] == dbn.READING
    repair = winner("dbn", dbn_choices.REPAIR, "accuracy")
    assert repair.endswith(dbn_choices.WITH_COPIES)
    assert dbn_choices.REPAIRS[repair.removesuffix(dbn_choices.WITH_COPIES)] == dbn.REPAIR


def test_only_the_published_split_shares_faults():
    data = autoencoder.simulate(0, True)
    train, test = (side.curves.meta for side in autoencoder.split_copies(autoencoder.mask_everything(data, 0), 0))
    faults = test[test["label"] != "normal"]
    assert len(faults) == 4800 / 6
    assert faults["operation_id"].isin(train["operation_id"]).all()
    for train, test in (autoencoder.split_machines(data, 0), split(dbn.simulate(0, True), dbn.TEST_SHARE, 0)):
        assert not set(train.meta["turnout"]) & set(test.meta["turnout"])


def test_later_throws_come_from_the_training_machines():
    train, test = autoencoder.split_originals(autoencoder.simulate(0, True), 0)

    def lengths(curves):
        return curves.meta.assign(length=curves.lengths).query("label == 'normal'").groupby("turnout")["length"].mean()

    assert lengths(train).corr(lengths(test)) > 0.9
    assert not {curve.tobytes() for curve in train} & {curve.tobytes() for curve in test}


def test_a_rule_that_reads_only_the_cut_off_is_caught():
    class ByLength:
        def predict(self, curves):
            return np.where(curves.lengths > 400, *diagnostics.STALLS)

    outcome = Outcome(0)
    diagnostics.measure_shortcuts(outcome, "rule", ByLength(), autoencoder.simulate(0, True))
    evidence = Evidence(outcome.scores)
    assert evidence.draws(LEAK_FREE, "rule", diagnostics.TURNED_BY_CUT_OFF).estimate == 1
    assert evidence.draws(LEAK_FREE, "rule", diagnostics.TURNED_BY_LEVEL).estimate == 0
