"""The five papers, and what the book needs to know of each without importing its models."""

from typing import NamedTuple

from turnout_lib.curves.container import PHASES

#: What a table of claims shows as reported, where a paper makes a claim and gives no figure.
ASSERTED = "asserted, not measured"


class Paper(NamedTuple):
    """What one paper works on."""

    #: The type of its point machines; empty if it reads logs.
    machine_type: str
    #: The channels that it reads, where a station's data has them.
    channels: tuple[str, ...]
    #: Its chapter trains a dozen models on each fold of a station's data, so training sets are thinned to this many
    #: records. Most of the papers have about as many, or fewer.
    most_training: int = 1000


#: Each name is a folder of this package, whose ``protocol`` holds an ``EXPERIMENT``.
PAPERS = {
    # The paper has about 8,000 curves, and its training time doesn't depend on their number.
    "autoencoder": Paper("ZYJ7", (*PHASES, "current"), most_training=8000),
    "dbn": Paper("S700K", ("power",)),
    "som": Paper("S700K", ("power",)),
    "rbf": Paper("ZD6", (*PHASES, "current")),
    "lda": Paper("", ()),
}
