"""Remarks to the user that can be shown in English or in Chinese."""

from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Integral
from typing import Self


class Note(str):
    """English text that carries its Chinese as ``zh``. A DataFrame keeps that only in a column of dtype ``object``."""

    zh: str

    def __new__(cls, english: str, zh: str = "") -> Self:
        note = super().__new__(cls, english)
        note.zh = zh or english
        return note


def counted(count: int, words: str) -> str:
    """A number with the English words that fit it.

    Parameters
    ----------
    count : int
        How many.
    words : str
        A noun whose plural adds an s; or the singular and the plural, with ``|`` between them.

    Examples
    --------
    >>> counted(1, "fault"), counted(2000, "fault"), counted(1, "class is|classes are")
    ('1 fault', '2,000 faults', '1 class is')
    """
    one, _, many = words.partition("|")
    return f"{count:,} {one if count == 1 else many or one + 's'}"


class _Count(int):
    """A number whose format may be the words of ``counted``."""

    def __format__(self, spec: str) -> str:
        return counted(int(self), spec) if "|" in spec else super().__format__(spec)


@dataclass(frozen=True)
class Wording:
    """A sentence in both languages, with ``{fields}`` for its facts. ``{count:throw is|throws are}`` is ``counted``."""

    english: str
    zh: str

    def __call__(self, **facts: object) -> Note:
        """Fill in the facts. One that is itself a ``Note`` appears in each sentence's own language."""
        translated = {name: fact.zh if isinstance(fact, Note) else fact for name, fact in facts.items()}
        if "|" in self.english:
            facts = {name: _Count(fact) if isinstance(fact, Integral) else fact for name, fact in facts.items()}
        return Note(self.english.format(**facts), self.zh.format(**translated))


def joined(sentences: Iterable[str]) -> Note:
    """Sentences as one paragraph, in both languages."""
    sentences = list(sentences)
    return Note(" ".join(sentences), "".join(in_language(sentence, "zh") for sentence in sentences))


def in_language(text: str, language: str) -> str:
    """A note in ``"en"`` or ``"zh"``. Plain text is the same in both."""
    return text.zh if language == "zh" and isinstance(text, Note) else str(text)
