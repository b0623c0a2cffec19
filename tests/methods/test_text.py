from itertools import product

import numpy as np
import pytest
from scipy import sparse, special, stats
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import SVC

from turnout_lib import LabeledLDA
from turnout_lib.methods.lda import gibbs
from turnout_lib.methods.lda.counts import chi_square
from turnout_lib.methods.lda.features import SelectedTerms
from turnout_lib.methods.lda.two_level import TwoLevelClassifier, binary_code
from turnout_lib.methods.tokens import lines_of, terms
from turnout_lib.simulate.logs import simulate_logs


@pytest.fixture(scope="module")
def logs():
    return simulate_logs(300, seed=1), simulate_logs(200, seed=2)


def test_a_log_is_read_upward_from_its_start():
    log = ["10:00:09 brake", "10:00:05 radio lost", "10:00:01 Initialised and Started", "09:00:00 old run"]
    assert lines_of("\n".join(log)) == log[2::-1]
    assert lines_of("\r\n".join(log[::-1])) == log[::-1]
    assert terms("16:10:24 STU-V 无线超时 ＢＴＭ 5") == ("stu-v", "无线", "线超", "超时", "btm")


def test_chi_square_matches_scipy():
    rng = np.random.default_rng(0)
    counts, codes = rng.poisson(0.7, (80, 6)), rng.integers(3, size=80)
    for (k, t), found in np.ndenumerate(chi_square(sparse.csr_array(counts), codes)):
        table = stats.contingency.crosstab(codes == k, counts[:, t] > 0).count
        assert found == pytest.approx(
            stats.chi2_contingency(table, correction=False).statistic * (np.linalg.det(table) > 1e-6)
        )


def test_the_sampler_matches_the_posterior_by_enumeration():
    tokens, offsets, allowed = np.array([0, 0, 1, 1, 2]), np.array([0, 3, 5]), np.array([[0, 2], [1, 2]])
    weights, documents, alpha, beta = np.random.default_rng(0).uniform(0.2, 1, (3, 3)), [0, 0, 0, 1, 1], 0.5, 0.3
    expected, total = np.zeros((3, 3)), 0
    for slots in product((0, 1), repeat=5):
        topics, by_term, by_document = allowed[documents, slots], np.zeros((3, 3)), np.zeros((2, 2))
        np.add.at(by_term, (tokens, topics), 1)
        np.add.at(by_document, (documents, slots), 1)
        log = special.gammaln(by_document + alpha).sum() + special.gammaln(by_term + beta).sum()
        chance = np.exp(log - special.gammaln(by_term.sum(axis=0) + 3 * beta).sum()) * weights[tokens, topics].prod()
        expected, total = expected + chance * by_term, total + chance
    found, _ = gibbs.train(
        tokens, offsets, allowed[:, 0].copy(), weights, alpha, beta, 60_000, np.random.default_rng(0)
    )
    assert np.allclose(found, expected / total, atol=0.03)


def test_inference_matches_the_posterior_by_enumeration():
    tokens, phi = np.array([0, 0, 1, 2]), np.random.default_rng(1).uniform(0.05, 1, (3, 3))
    states = np.array(list(product(range(3), repeat=4)))
    counts = np.eye(3)[states].sum(axis=1)
    chances = phi[tokens, states].prod(axis=1) * special.gamma(counts + 0.5).prod(axis=1)
    found = gibbs.infer(tokens, np.array([0, 4]), phi, 0.5, 30_000, gibbs.uniform_pool(0))
    assert np.allclose(found, chances @ counts / chances.sum(), atol=0.06)


def test_a_documents_topics_dont_depend_on_its_batch():
    rng = np.random.default_rng(0)
    offsets = np.cumsum([0, *rng.integers(9, size=300)])
    tokens, settings = rng.integers(6, size=offsets[-1]), (rng.random((6, 3)), 0.5, 4, gibbs.uniform_pool(0))
    alone = [gibbs.infer(tokens, offsets[first : first + 2], *settings)[0] for first in range(300)]
    assert np.array_equal(gibbs.infer(tokens, offsets, *settings), alone)


def test_topics_match_tomotopy(logs):
    tomotopy = pytest.importorskip("tomotopy")
    train, _ = logs
    ours = LabeledLDA(lexicon=None, chi_square=False, random_state=0).fit(train.texts, train.labels)

    def peer_topics(seed):
        peer = tomotopy.PLDAModel(latent_topics=1, alpha=0.5, eta=0.01, seed=seed)
        peer.optim_interval = 0
        for text, label in zip(train.texts, train.labels, strict=True):
            peer.add_doc(list(terms(text)), [str(label)])
        peer.train(200, workers=1)
        order, names = [list(peer.used_vocabs).index(term) for term in ours.terms_], list(peer.topic_label_dict)
        return np.array([np.array(peer.get_topic_word_dist(names.index(name)))[order] for name in ours.classes_])

    first, *others = map(peer_topics, range(4))
    between_its_own_seeds = max(np.abs(first - other).sum() for other in others)
    assert np.abs(first - ours.components_[:-1]).sum() < 1.25 * between_its_own_seeds


def test_training_features_know_their_labels_only_on_request(logs):
    train, _ = logs
    honest = LabeledLDA(random_state=0)
    assert np.array_equal(honest.fit_transform(train.texts, train.labels), honest.transform(train.texts))
    leaky = LabeledLDA(labelled_features=True, random_state=0).fit_transform(train.texts, train.labels)
    assert (honest.classes_[leaky[:, :-1].argmax(axis=1)] == train.labels).all()


def test_a_given_lexicon_limits_the_terms(logs):
    train, _ = logs
    assert set(SelectedTerms(lexicon=["Radio connection", "nowhere"]).fit(train.texts, train.labels).terms_) == {
        "radio",
        "connection",
    }


def test_two_levels(logs):
    train, test = logs
    assert binary_code(np.array([0, 6]), 7).tolist() == [[0, 0, 1], [1, 1, 1]]
    model = TwoLevelClassifier(classifier=SVC(C=30), random_state=0).fit(
        train.texts, train.meta["label2"], train.labels
    )
    coarse, fine = model.predict_levels(test.texts)
    assert np.mean(coarse == test.labels) > np.mean(fine == test.meta["label2"]) > 0.5


def test_chinese_reports():
    texts = ["无线连接超时，列车制动", "无线通信中断", "应答器报文错误", "应答器端口无效，列车制动"] * 3
    model = LabeledLDA(lexicon=None, random_state=0).fit(texts, ["无线", "无线", "应答器", "应答器"] * 3)
    assert model.predict(["发生无线超时", "应答器无效"]).tolist() == ["无线", "应答器"]


def test_without_a_background_the_topics_are_naive_bayes():
    counts, classes = np.random.default_rng(0).poisson(2, (40, 12)), np.arange(40) % 3
    model = LabeledLDA(lexicon=None, background=False, random_state=0).fit(counts, classes)
    assert np.allclose(model.components_, np.exp(MultinomialNB(alpha=0.01).fit(counts, classes).feature_log_prob_))
    assert model.transform(counts).shape == model.predict_proba(counts).shape == (40, 3)


def test_both_features_are_presence_of_unit_length_then_shares(logs):
    train, test = logs
    model = LabeledLDA(random_state=0).fit(train.texts, train.labels)
    shares, presence, both = (model.set_params(features=f).transform(test.texts) for f in ("topics", "terms", "both"))
    assert np.array_equal(both[:, -8:], shares)
    assert np.allclose(both[:, :-8] ** 2 * presence.sum(axis=1, keepdims=True), presence)
