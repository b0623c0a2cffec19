"""Where a paper leaves something open, the reading that its chapter found best on validation data.

The estimators' own defaults are the most literal readings. The table of methods builds each with the one given here.
"""

from typing import Any

_MASKS = {"fault_masks": "anywhere", "normal_masks": "anywhere"}
AUTOENCODER: dict[str, Any] = {**_MASKS, "reconstruction": "whole", "learning_rate": 0.01}
CNN_GRU: dict[str, Any] = {**_MASKS, "learning_rate": 0.03}
DBN: dict[str, Any] = {
    "scaling": "all samples",
    "pretrain_steps": 100,
    "learning_rate": 0.03,
    "elm_units": range(1, 31),
    "refit": True,
}
#: Which of each topic's top terms a log holds. The chapter chose this for the second level in seven runs of eight.
LABELED_LDA: dict[str, Any] = {"features": "terms", "top_terms": 20, "background": False}
#: The swarm that follows it finds C and gamma to within this power of two.
LDA_SWARM: dict[str, Any] = {"step": 0.5}
