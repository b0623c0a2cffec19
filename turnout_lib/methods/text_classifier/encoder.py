"""The optional sentence encoder."""

from functools import cache
from typing import Any

import numpy as np


@cache
def _model(name: str) -> Any:
    try:
        from sentence_transformers import SentenceTransformer
    except ImportError:
        raise ImportError('An encoder needs the extra: pip install ".[encoder]" in a checkout.') from None
    return SentenceTransformer(name)


def embed(name: str, texts: list[str]) -> np.ndarray:
    """A unit vector for each text, from the Hugging Face model or folder ``name``."""
    return _model(name).encode([text.lower() for text in texts], normalize_embeddings=True, show_progress_bar=False)
