"""The data and the models of the PSO-DBN-ELM experiment."""

from typing import Any

from sklearn.pipeline import make_pipeline, make_union

from turnout_lib.curves.container import Curves
from turnout_lib.datasets.simulated import RESERVE_SEEDS, s700k, with_reserve
from turnout_lib.evaluation.splits import split
from turnout_lib.methods.dbn.classifier import DEPTH, DBNELMClassifier
from turnout_lib.methods.dbn.copies import rescaled_copies
from turnout_lib.methods.dbn.elm import ELMClassifier
from turnout_lib.methods.rivals import effort

#: The paper tests on a fifth of each class.
TEST_SHARE = 0.2
#: The ELM sizes of the paper's sweep.
ELM_SIZES = range(1, 31)
#: Batches of back-propagation. The paper gives no number.
TUNE_STEPS = 400
#: The paper sizes its ELM by the sweep. The network is then tuned further, to learn from as many curves as its rival.
SELECTION: dict[str, Any] = {"elm_units": ELM_SIZES, "refit": True}
#: The repair copies each training curve this often, or less where that would make more than ``MOST_COPIES`` in all.
COPIES, MOST_COPIES = 20, 8000

# What won on the development fleets; see ``choices``.
READING: dict[str, Any] = {"scaling": "all samples", "pretrain_steps": 100, "learning_rate": 0.03}
REPAIR: dict[str, Any] = {"networks": 4, "longer": 4}


def simulate(seed: int, quick: bool) -> Curves:
    """The paper's data set, simulated, and as many curves again from ``reserve`` machines, which are only ever tested on."""
    return with_reserve(s700k(seed), s700k(seed + RESERVE_SEEDS))


def split_machines(data: Curves, seed: int) -> tuple[Curves, Curves]:
    """Training and test machines. The test set has a fifth of the machines, and the reserve machines."""
    return split(data, TEST_SHARE, seed)


def dbn(seed: int, quick: bool, max_width: int, particles: int, generations: int) -> DBNELMClassifier:
    """The paper's model in its best reading."""
    model = DBNELMClassifier(
        max_width=max_width,
        particles=particles,
        generations=effort(generations, quick),
        tune_steps=effort(TUNE_STEPS, quick),
        random_state=seed,
        **READING | SELECTION,
    )
    return model.set_params(pretrain_steps=effort(model.pretrain_steps, quick))


def with_copies(train: Curves, seed: int) -> Curves:
    """The repair's training set: rescaled copies of the training curves."""
    return rescaled_copies(train, min(COPIES, max(1, MOST_COPIES // len(train))), seed=seed)


def unsearched(model: DBNELMClassifier, networks: int, longer: int) -> Any:
    """In place of ``model``'s swarm: ``networks`` of the greatest width, tuned ``longer`` times as long, feed one ELM."""
    settings = model.get_params() | {
        "widths": [model.max_width] * DEPTH,
        "tune_steps": longer * model.tune_steps,
        "elm_units": max(ELM_SIZES),
    }
    seeds = range(networks * model.random_state, networks * (model.random_state + 1))
    features = make_union(*(DBNELMClassifier(**settings | {"random_state": seed}) for seed in seeds))
    return make_pipeline(features, ELMClassifier(max(*ELM_SIZES, networks * model.max_width), model.random_state))
