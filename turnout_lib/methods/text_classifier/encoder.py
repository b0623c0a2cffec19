"""The optional sentence encoder."""

from functools import cache
from typing import Any

import numpy as np

#: Vectors are remembered, since cross-validation asks for the same texts again and again. This many take about 100 MB.
MOST_REMEMBERED = 50_000
_remembered: dict[tuple[str, str], np.ndarray] = {}


@cache
def _model(name: str) -> Any:
    try:
        from sentence_transformers import SentenceTransformer
    except ImportError:
        raise ImportError('An encoder needs the extra: pip install ".[encoder]" in a checkout.') from None
    return SentenceTransformer(name)


def embed(name: str, texts: list[str]) -> np.ndarray:
    """A unit vector for each text, from the Hugging Face model or folder ``name``."""
    if len(_remembered) > MOST_REMEMBERED:
        _remembered.clear()
    vectors = {text: _remembered.get((name, text)) for text in texts}
    if new := [text for text, vector in vectors.items() if vector is None]:
        # Reports are often typed in capitals, which a cased model has rarely seen.
        lowered = [text.lower() for text in new]
        encoded = _model(name).encode(lowered, normalize_embeddings=True, show_progress_bar=False)
        for text, vector in zip(new, encoded, strict=True):
            vectors[text] = _remembered[name, text] = vector
    return np.array([vectors[text] for text in texts], np.float32)
