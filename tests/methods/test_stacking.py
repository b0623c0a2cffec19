import numpy as np
import pytest
from scipy.special import softmax

from turnout_lib.methods.stacking import stack


def test_stacking_recovers_the_true_weights():
    rng = np.random.default_rng(0)
    log_scores = rng.normal(size=(2, 5000, 3))
    codes = rng.multinomial(1, softmax(2 * log_scores[0], axis=1)).argmax(axis=1)
    assert stack(log_scores, codes, np.ones(2), np.ones(5000)) == pytest.approx([2, 0], abs=0.12)
