from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse, stats
from sklearn.base import clone
from sklearn.linear_model import Ridge
from sklearn.metrics import f1_score
from sklearn.utils.estimator_checks import parametrize_with_checks

from turnout_lib import TextClassifier
from turnout_lib.methods.text_classifier import encoder, ridge
from turnout_lib.methods.text_classifier.vocabulary import CLAUSE, CUES, REACH, RUN, STEM, Tokens, Vocabulary
from turnout_lib.methods.text_classifier.weighting import SMOOTHING, weigh
from turnout_lib.methods.text_rivals import TextSVM
from turnout_lib.methods.tokens import lines_of, words
from turnout_lib.simulate.logs import simulate_logs

WORDS = ["radar", "radars", "signal", "signalling", "due", "lost", "1DQJ", "道岔", "由于无表示", "岔", "7", "\n", "\n"]
TEXTS = st.lists(st.lists(st.sampled_from(WORDS), max_size=30).map(" ".join), min_size=1, max_size=3)


def by_hand(text):
    """The count of each run and of each pair."""
    lines = [words(line) for line in lines_of(text)]
    runs = Counter()
    pairs = Counter()
    for number, line in enumerate(lines):
        in_ending = number >= len(lines) - len(lines) // 4
        counts = [1 + (in_ending or bool(set(line[max(0, i - CLAUSE) : i + 1]) & set(CUES))) for i in range(len(line))]
        for word, count in zip(line, counts, strict=True):
            pieces = [f" {word} "[i : i + RUN] for i in range(len(word) + 3 - RUN)] + (
                [] if word.isascii() else [*word]
            )
            runs |= Counter(dict.fromkeys(pieces, count))
        for i, j in combinations(range(len(line)), 2):
            if j - i <= REACH:
                pairs |= Counter({tuple(sorted((line[i][:STEM], line[j][:STEM]))): counts[i]})
    return runs, pairs


@settings(max_examples=50, deadline=None, derandomize=True)
@given(TEXTS, TEXTS)
def test_counts_equal_those_made_by_hand(seen, new):
    vocabulary = Vocabulary.learn(Tokens.of(seen), least=1)
    pairs = [(vocabulary.stems[a], vocabulary.stems[b]) for a, b in zip(*vocabulary.stems_of_pairs(), strict=True)]
    assert set(vocabulary.runs) == {run for text in seen for run in by_hand(text)[0]}
    assert set(pairs) == {pair for text in seen for pair in by_hand(text)[1]}
    counts = vocabulary.count(Tokens.of(new))
    assert counts.runs.toarray().tolist() == [[by_hand(text)[0][run] for run in vocabulary.runs] for text in new]
    assert counts.pairs.toarray().tolist() == [[by_hand(text)[1][pair] for pair in pairs] for text in new]


def test_a_weight_follows_the_entropy_of_the_rates():
    codes = np.repeat([0, 1, 2], [8, 4, 4])
    counts = np.column_stack([2 * (codes == 1), np.arange(16) % 2, np.zeros(16)])
    rates = (np.array([0, 4, 0]) + SMOOTHING / 4) / (np.array([8, 4, 4]) + SMOOTHING)
    telling, even, absent = weigh(sparse.csr_matrix(counts), codes)
    assert telling == pytest.approx(np.sqrt(1 - stats.entropy(rates, base=3)), rel=1e-5)
    assert 0 == absent < even < telling / 10


def test_ridge_equals_scikit_learns(monkeypatch):
    monkeypatch.setattr(ridge, "TOLERANCE", 1e-10)
    rng = np.random.default_rng(0)
    table = rng.random((30, 50)) * (rng.random((30, 50)) < 0.2)
    targets = np.eye(3)[rng.integers(3, size=30)]
    coefficients, intercepts = ridge.ridge(sparse.csr_matrix(table), targets, 0.5)
    peer = Ridge(alpha=0.5).fit(table, targets)
    assert coefficients == pytest.approx(peer.coef_.T, abs=1e-7)
    assert intercepts == pytest.approx(peer.intercept_, abs=1e-7)


@parametrize_with_checks([TextClassifier()])  # it takes only strings, so scikit-learn skips its checks on numbers
def test_estimator_checks(estimator, check):
    check(estimator)


def test_logs_at_two_levels_with_the_lines_behind_them():
    train = simulate_logs(386, seed=700)
    test = simulate_logs(200, seed=701)
    truth = test.meta["label2"]
    hierarchy = dict(zip(train.meta["label2"], train.labels, strict=True))
    model = TextClassifier(hierarchy, random_state=0).fit(train.texts, train.meta["label2"])
    coarse, fine = model.predict_levels(test.texts)
    probabilities = model.predict_proba(test.texts)
    assert [hierarchy[name] for name in fine] == coarse.tolist()
    assert np.mean(fine == truth) == pytest.approx(probabilities.max(axis=1).mean(), abs=0.06)
    rival = TextSVM(random_state=0).fit(train.texts, train.meta["label2"]).predict(test.texts)
    assert f1_score(truth, fine, average="macro") > f1_score(truth, rival, average="macro")
    assert np.array_equal(clone(model).fit(train.texts, train.meta["label2"]).predict_proba(test.texts), probabilities)
    assert model.predict_proba(test.texts[:1]) == pytest.approx(probabilities[:1])
    log = (
        "10:00:09 ATP A Service brake applied\n10:00:05 SDU A Radar signal lost\n10:00:01 ATP A Initialised and Started"
    )
    assert model.explain(log)[0][0] == "10:00:05 SDU A Radar signal lost"
    assert model.diagnose([log, "", "zzz qqq"])["diagnosis"].tolist() == ["radar", "unknown", "unknown"]


def made_up_notes(count, telling, rng):
    """Random Chinese characters, three quarters of them of class 0. A share of the notes has its class's own word."""
    labels = rng.choice(5, count, p=[0.76, 0.06, 0.06, 0.06, 0.06])
    filler = ["".join(chr(ord("一") + code) for code in rng.integers(60, size=15)) for _ in labels]
    own = np.where(rng.random(count) < telling, np.array(["", "雷达", "电台", "天线", "继电器"])[labels], "")
    return [text + word for text, word in zip(filler, own, strict=True)], labels


@pytest.mark.parametrize(("telling", "least_lead"), [(0, -0.005), (0.3, 0), (1, 0.15)])
def test_one_large_class_is_not_given_up_for_the_rare_ones(telling, least_lead):
    rng = np.random.default_rng(0)
    texts, labels = made_up_notes(400, telling, rng)
    models = [TextClassifier(random_state=0).fit(*made_up_notes(100, telling, rng)) for _ in range(6)]
    assert np.mean([model.score(texts, labels) for model in models]) >= np.mean(labels == 0) + least_lead


def test_a_class_with_one_example_is_still_named():
    texts = [f"routine check of relay {n} passed" for n in "abcdefghijklmnopqrst"] + [
        "antenna cable cut",
        "motor burnt",
    ]
    model = TextClassifier(random_state=0).fit(texts, ["normal"] * 20 + ["BTM", "drive"])
    assert model.predict(["the antenna is cut", "burnt motor", "relay check"]).tolist() == ["BTM", "drive", "normal"]


@pytest.mark.parametrize(
    ("one", "other", "said"),
    [("rock", "sand", "{} on the track, derailed due to {}"), ("积雪", "结冰", "现场{}，原因是{}")],
)
def test_the_stated_cause_outweighs_what_is_only_mentioned(one, other, said):
    model = TextClassifier().fit([one, other], [0, 1])
    assert model.predict([said.format(one, other), said.format(other, one)]).tolist() == [1, 0]


def test_chinese_mixed_text_descriptions_and_the_classes_own_names():
    texts = ["BTM应答器报文错误", "无线连接超时，列车制动", "失去表示，2DQJ未转极"]
    model = TextClassifier(descriptions={"radio": "GSM-R 电台 network lost"}).fit(texts, ["BTM", "radio", "道岔"])
    assert model.predict(["应答器无效", "电台 lost", "2dqj 故障", "道岔卡阻"]).tolist() == [
        "BTM",
        "radio",
        "道岔",
        "道岔",
    ]
    assert [piece for piece, _ in model.explain("出站后丢了应答器，原因待查")] == ["应答器"]
    assert {piece for piece, _ in model.explain("今天无线又超时")} == {"无线", "超时"}


@pytest.mark.parametrize(
    ("parameters", "texts", "message"),
    [
        ({}, ["无线", None], "not text"),
        ({}, ["", "12 34"], "no words"),
        ({"hierarchy": {"radio": "link"}}, ["lost", "stuck"], "no first-level class for 'relay'"),
    ],
)
def test_bad_input_is_named(parameters, texts, message):
    with pytest.raises(ValueError, match=message):
        TextClassifier(**parameters).fit(texts, ["radio", "relay"])


def test_unlabelled_text_carries_words_that_the_labels_lack():
    labels = ["radio", "relay"]
    model = TextClassifier().fit(["radio lost", "relay stuck"], labels, unlabelled=["lost antenna", "stuck coil"])
    assert model.predict(["antenna", "coil"]).tolist() == labels


@pytest.mark.parametrize("model", [TextClassifier(), TextSVM(), TextSVM(keep_tfidf=False)])
def test_an_encoder_carries_meaning_and_sees_each_text_once(model, monkeypatch):
    asked = []

    class Translator:
        def encode(self, texts, **_):
            asked.extend(texts)
            return np.eye(2)[[int("relay" in text or text == "继电器") for text in texts]]

    monkeypatch.setattr(encoder, "_model", lambda name: Translator())
    monkeypatch.setattr(encoder, "_remembered", {})
    model = clone(model).set_params(encoder="any").fit(["radio lost", "relay stuck"], ["radio", "relay"])
    assert model.predict(["无线", "继电器", "无线", "radio lost"]).tolist() == ["radio", "relay", "radio", "radio"]
    assert len(asked) == len(set(asked))
