"""The five papers, and what the book needs to know of each without importing its models."""

from typing import NamedTuple

from turnout_lib.curves.container import PHASES

#: What a table of claims shows as reported, where a paper makes a claim and gives no figure.
ASSERTED = "asserted, not measured"


class Paper(NamedTuple):
    """What one paper is called, and what it works on."""

    #: The chapter that replicates it, and its short name in English and in Chinese.
    chapter: str = ""
    title: tuple[str, str] = ("", "")
    #: The type of its point machines; empty if it reads logs.
    machine_type: str = ""
    #: The channels that it reads, where a station's data has them.
    channels: tuple[str, ...] = ()
    #: Its chapter trains a dozen models on each fold of a station's data, so training sets are thinned to this many
    #: records. Most of the papers have about as many, or fewer.
    most_training: int = 1000


#: Each name is a folder of this package, whose ``protocol`` holds an ``EXPERIMENT``.
PAPERS = {
    # The paper has about 8,000 curves, and its training time doesn't depend on their number.
    "autoencoder": Paper(
        "masked-autoencoder", ("Masked autoencoder", "掩码自编码器"), "ZYJ7", (*PHASES, "current"), most_training=8000
    ),
    "dbn": Paper("dbn-elm", ("Deep belief network", "深度置信网络"), "S700K", ("power",)),
    "som": Paper("som-lstm", ("SOM and LSTM", "SOM 与 LSTM"), "S700K", ("power",)),
    "rbf": Paper("cost-sensitive-rbf", ("Cost-sensitive RBF", "代价敏感 RBF 网络"), "ZD6", (*PHASES, "current")),
    "lda": Paper("labeled-lda", ("Labeled-LDA", "Labeled-LDA")),
}
