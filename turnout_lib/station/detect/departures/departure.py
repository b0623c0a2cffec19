"""One kind of departure, for many throws at once. Each field is an array with a value for each throw, or one for all."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from turnout_lib.station.detect import terms

#: A departure of this size is a fault and not a warning, unless its kind says otherwise.
GROSS = 0.26


class Span(NamedTuple):
    """Seconds of the record."""

    from_s: Any
    to_s: Any


class Quote(NamedTuple):
    """What a reason quotes. ``drift`` is how far wear and weather had already taken the usual value, as a logarithm.

    The value holds from ``at_s``, and is the mean up to ``until_s`` where that is given.
    """

    value: Any = np.nan
    usual: Any = np.nan
    unit: Any = ""
    at_s: Any = np.nan
    drift: Any = 0.0
    until_s: Any = np.nan


@dataclass(frozen=True)
class Departure:
    """A departure, and the throws in which it is ``present``.

    Attributes
    ----------
    wording
        Names the sentence that tells it.
    size
        A relative difference, such as the logarithm of a ratio. From ``gross`` on, it is a fault.
    companion
        Whether it is only a side effect, which may be told but never leads.
    """

    wording: Any
    present: np.ndarray
    stage: Any
    symptom: Any
    size: Any
    span: Span
    quote: Quote = Quote()  # noqa: RUF009 (it is immutable)
    gross: Any = GROSS
    companion: Any = False

    def columns(self) -> dict[str, np.ndarray]:
        """Its fields for the throws in which it is present, with their ``row``."""
        rows = np.flatnonzero(self.present)
        fields = {name: getattr(self, name) for name in ("wording", "stage", "symptom", "size", "gross", "companion")}
        fields |= self.span._asdict() | self.quote._asdict()
        return {"row": rows} | {
            name: field[rows] if isinstance(field, np.ndarray) else np.full(len(rows), field)
            for name, field in fields.items()
        }


def high_or_low(change: np.ndarray) -> np.ndarray:
    """The symptom of each change."""
    return np.where(change > 0, terms.HIGH, terms.LOW)
