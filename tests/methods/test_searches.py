import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import make_moons
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import GridSearchCV
from sklearn.svm import SVC

from turnout_lib import PSOSVC, CostSensitiveRBFClassifier
from turnout_lib.methods.costs import LeastCostClassifier
from turnout_lib.methods.partition import stratified_parts, thin
from turnout_lib.methods.rbf.operators import cross, migrate, mutate, select
from turnout_lib.methods.rbf.population import Population
from turnout_lib.methods.swarm import particle_swarm
from turnout_lib.methods.tuning import Rows

seeds = st.integers(0, 1000)


@given(seeds)
def test_the_swarm_finds_a_bowl_and_scores_no_point_twice(seed):
    rng, seen = np.random.default_rng(seed), []
    centre = rng.integers(-3, 4, 2)

    def bowl(points):
        seen.extend(map(tuple, points))
        return ((points - centre) ** 2).sum(axis=1)

    found = particle_swarm(bowl, [(-5, 5)] * 2, rng, particles=12, generations=40, step=0.25)
    assert found.best.tolist() == centre.tolist()
    assert len(seen) == len(set(seen)) == found.evaluations
    assert (np.diff(found.history) <= 0).all()


def test_pso_svm_is_as_good_as_a_grid_search():
    (X, y), test = make_moons(150, noise=0.25, random_state=0), make_moons(1000, noise=0.25, random_state=1)
    grid = GridSearchCV(SVC(), {"C": np.logspace(-1, 3, 5), "gamma": np.logspace(-2, 1, 5)}, cv=3).fit(X, y)
    assert (
        PSOSVC(generations=20, random_state=0).fit(1000 * X, y).score(1000 * test[0], test[1])
        > grid.score(*test) - 0.03
    )


@given(seeds)
def test_operators_touch_three_genes(seed):
    rng = np.random.default_rng(seed)
    parents = rng.random((4, 30))
    children = parents.copy()
    cross(children, 1, rng)
    assert ((children != parents).sum(axis=1) == 3).all()
    assert np.allclose(children[0] + children[1], parents[0] + parents[1])
    children = parents.copy()
    mutate(children, np.full(30, 5), np.full(30, 6), 1, rng)
    assert ((children >= 5).sum(axis=1) == 3).all()


def test_selection_follows_rank_and_migrants_replace_the_worst():
    assert np.bincount(select(np.array([3.0, 1, 2]), 300, 2, np.random.default_rng(0)), minlength=3).tolist() == [
        0,
        200,
        100,
    ]
    assert migrate(np.array([[1.0, 2, 3], [6, 5, 4]]), 1 / 3).tolist() == [0, 1, 5, 0, 4, 5]


def test_updated_fitness_equals_scikit_learn_from_scratch():
    rng, costs = np.random.default_rng(0), np.array([[0.0, 1, 2], [4, 0, 3], [7, 5, 0]])
    inner, outer = (Rows(rng.random((n, 4)), rng.integers(3, size=n)) for n in (60, 25))
    population = Population(rng.uniform(0.2, 1, (6, 5, 5)), inner, outer, costs, 0.3)
    for _ in range(5):
        parents = rng.integers(6, size=6)
        genes = population.genes[parents]
        mutate(genes.reshape(6, -1), np.full(25, 0.2), np.ones(25), 0.8, rng)
        population.replace(parents, genes)
    for units, fitness in zip(population.genes, population.fitness, strict=True):
        a, b = (np.hstack([rbf_kernel(r.X, u[None, :-1], 0.5 / u[-1] ** 2) for u in units]) for r in (inner, outer))
        ridge = Ridge(1e-9).fit(a, np.eye(3)[inner.codes])
        train, test = (np.mean(costs[r.codes, ridge.predict(h).argmax(1)]) for h, r in ((a, inner), (b, outer)))
        assert fitness == pytest.approx(0.3 * train + 0.7 * test)


def test_the_elite_survives_and_costs_steer():
    X, y = make_moons(300, noise=0.6, random_state=0)
    models = [CostSensitiveRBFClassifier({c: 30}, units=3, generations=30, random_state=0).fit(X, y) for c in (0, 1)]
    assert (np.diff(models[0].history_["best"]) <= 1e-12).all()
    assert models[0].predict(X).mean() < models[1].predict(X).mean()


def test_least_cost_moves_the_threshold_to_the_closed_form():
    X, y = make_moons(200, noise=0.5, random_state=0)
    model = LeastCostClassifier(LogisticRegression(), {0: 1, 1: 4}).fit(X, y)
    assert (model.predict(X) == (model.estimator_.predict_proba(X)[:, 1] > 1 / 5)).all()


@given(seeds, st.integers(2, 30))
def test_dealing_keeps_groups_whole_and_leaves_no_part_empty(seed, count):
    rng = np.random.default_rng(seed)
    y, groups = rng.integers(4, size=200), rng.integers(count, size=200)
    parts = stratified_parts(y, groups, [0.7, 0.3], rng)
    assert set(parts) == {0, 1}
    assert not set(groups[parts == 0]) & set(groups[parts == 1])


def test_dealing_is_stratified_and_a_lone_example_trains():
    y, rng = np.repeat([0, 1, 2], [50, 25, 1]), np.random.default_rng(0)
    assert np.bincount(y[stratified_parts(y, None, [0.8, 0.2], rng) == 1], minlength=3).tolist() == [10, 5, 0]
    assert np.bincount(y[thin(y, 21, rng)]).tolist() == [10, 10, 1]
