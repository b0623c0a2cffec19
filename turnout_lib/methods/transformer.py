"""A small pretrained transformer, fine-tuned on the documents: a rival that shows what a larger model would gain.

It needs the ``encoder`` extra, and downloads its weights on first use.
"""

from collections.abc import Iterator, Sequence
from importlib import import_module
from typing import Any, Self

import numpy as np
import torch
from numpy.random import Generator
from sklearn.base import BaseEstimator, ClassifierMixin
from torch.nn.functional import cross_entropy, normalize

from turnout_lib.methods.base import encode_labels, generator
from turnout_lib.methods.networks import choose_device
from turnout_lib.methods.partition import thin
from turnout_lib.methods.tokens import lines_of

#: A longer document keeps its first and its last tokens, since a cause is often stated at the end.
MOST_TOKENS = 128
BATCH = 16
#: A small training set gets further epochs, until it has had about so many batches.
FEWEST_STEPS = 200
#: A class's score is this many times the cosine between the document's vector and the class's.
SCALE = 20
#: Each class's vector starts as the mean of about so many of its documents, so that no steps are spent on finding it.
FIRST_EXAMPLES = 12
#: The classes' vectors learn this many times as fast as the pretrained layers.
HEAD_SPEED = 10
#: The share of the steps over which the learning rate rises. It then falls to zero.
WARM_UP = 0.1


class FineTunedTransformer(ClassifierMixin, BaseEstimator):
    """Every layer of a pretrained encoder is trained, with a vector for each class on top of its mean output.

    Parameters
    ----------
    pretrained : str
        A Hugging Face model or folder.
    epochs : int
    learning_rate : float
    balance : float
        From 0 to 1, how much of the classes' unequal sizes is taken out of the scores.
    random_state : int, RandomState or None
    """

    def __init__(
        self,
        pretrained: str = "sentence-transformers/all-MiniLM-L6-v2",
        epochs: int = 3,
        learning_rate: float = 2e-4,
        balance: float = 0.5,
        random_state: Any = None,
    ) -> None:
        self.pretrained = pretrained
        self.epochs = epochs
        self.learning_rate = learning_rate
        self.balance = balance
        self.random_state = random_state

    def fit(self, X: Sequence[str], y: Any) -> Self:
        """Learn from documents ``X`` of classes ``y``."""
        rng = generator(self.random_state)
        texts = list(X)
        codes = encode_labels(self, texts, y)
        transformers = import_module("transformers")
        self.tokenizer_ = transformers.AutoTokenizer.from_pretrained(self.pretrained)
        # It stays in evaluation mode, without dropout, so that training depends on no random numbers but ours.
        self.network_ = transformers.AutoModel.from_pretrained(self.pretrained).to(choose_device("auto")).eval()
        self.network_.get_input_embeddings().requires_grad_(False)  # half of the weights, most of them never used
        tokens = self._tokens(texts)
        first = thin(codes, FIRST_EXAMPLES * len(self.classes_), rng)
        vectors = self._vectors_of([tokens[row] for row in first])
        means = torch.stack([vectors[codes[first] == code].mean(0) for code in range(len(self.classes_))])
        self.head_ = normalize(means - means.mean(0)).requires_grad_()
        self.log_sizes_ = np.log(np.bincount(codes))
        self._train(tokens, codes, rng)
        return self

    def predict(self, X: Sequence[str]) -> np.ndarray:
        """The class of each document."""
        scores = SCALE * self._vectors_of(self._tokens(list(X))) @ self.head_.detach().T
        return self.classes_[(scores.cpu().numpy() + (1 - self.balance) * self.log_sizes_).argmax(axis=1)]

    def handed_over(self, X: Sequence[str]) -> np.ndarray:
        """The characters that the tokenizer gets."""
        return np.array([ord(character) for text in X for character in _in_order(text)])

    def _train(self, tokens: list[list[int]], codes: np.ndarray, rng: Generator) -> None:
        """The classes' sizes are added to the scores in training, so that the network itself needn't learn them."""
        parts = [
            {"params": self.network_.parameters()},
            {"params": [self.head_], "lr": HEAD_SPEED * self.learning_rate},
        ]
        optimiser = torch.optim.AdamW(parts, self.learning_rate, fused=True)
        batches = int(np.ceil(len(tokens) / BATCH))
        epochs = max(self.epochs, FEWEST_STEPS // batches)
        steps = epochs * batches
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda step: min((step + 1) / (WARM_UP * steps), (1 - step / steps) / (1 - WARM_UP))
        )
        log_sizes, targets = (torch.as_tensor(each, device=self.head_.device) for each in (self.log_sizes_, codes))
        for rows in (rows for _ in range(epochs) for rows in _batches(tokens, rng)):
            scores = SCALE * self._vectors([tokens[row] for row in rows]) @ self.head_.T
            optimiser.zero_grad()
            cross_entropy(scores + log_sizes, targets[rows]).backward()
            optimiser.step()
            schedule.step()

    def _tokens(self, texts: list[str]) -> list[list[int]]:
        whole = self.tokenizer_([_in_order(text) for text in texts], verbose=False)["input_ids"]
        half = MOST_TOKENS // 2
        return [ids if len(ids) <= MOST_TOKENS else ids[:half] + ids[-half:] for ids in whole]

    def _vectors(self, tokens: list[list[int]]) -> torch.Tensor:
        device = self.network_.device
        batch = self.tokenizer_.pad({"input_ids": tokens}, return_tensors="pt").to(device)
        with torch.autocast(device.type, torch.bfloat16, enabled=_has_half_precision(device)):
            outputs = self.network_(**batch).last_hidden_state
        return normalize((outputs.float() * batch["attention_mask"][..., None]).sum(1))

    @torch.no_grad()
    def _vectors_of(self, tokens: list[list[int]]) -> torch.Tensor:
        batches = list(_batches(tokens, np.random.default_rng(0)))
        vectors = torch.cat([self._vectors([tokens[row] for row in rows]) for rows in batches])
        return vectors[np.argsort(np.concatenate(batches))]


def _in_order(text: str) -> str:
    """Oldest line first, and in lower case: reports are often typed in capitals, which a cased model has rarely seen."""
    return " ".join(lines_of(text)).lower()


def _batches(tokens: list[list[int]], rng: Generator) -> Iterator[np.ndarray]:
    """Batches of documents of about one length, which need little padding, in random order."""
    order = np.argsort([len(ids) for ids in tokens] + rng.uniform(0, 4, len(tokens)))
    return (order[first : first + BATCH] for first in rng.permutation(np.arange(0, len(order), BATCH)))


def _has_half_precision(device: torch.device) -> bool:
    """Whether 16-bit numbers are built in. They then double the speed; imitated, they are many times slower."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported()
    can_tell = hasattr(torch.cpu, "get_capabilities")  # older releases can't
    return can_tell and torch.cpu.get_capabilities().get("avx512_bf16", False)
