"""What the page may ask for. Anything else is refused before it reaches the store."""

from datetime import date
from typing import Annotated, Literal

from pydantic import BaseModel, Field, Json, NaiveDatetime

from turnout_lib.station.serve.requests import Number, Numbers


class Nothing(BaseModel):
    """A question that has no parameters."""


class Numbered(BaseModel):
    """One throw or one alarm."""

    id: Number


class CurvesWanted(BaseModel):
    """Some throws. Those that will be drawn ``small`` need fewer samples."""

    ids: Json[Numbers]
    small: bool = False


class OffersWanted(BaseModel):
    """Throws to label: those that are ``like`` this one, or else the most useful."""

    like: Number | None = None


class PeriodWanted(BaseModel):
    """The first and the last day of a period."""

    start: date
    end: date


class TrendWanted(BaseModel):
    """A turnout, and the dates that the reader has zoomed to."""

    turnout: str = ""
    start: NaiveDatetime | None = None
    end: NaiveDatetime | None = None


class ThrowsWanted(BaseModel):
    """The throws of the station, of a turnout or of an alarm; up to the end of the day ``until``; and the ``terms`` of a search."""

    turnout: str | None = None
    alarm: Number | None = None
    show: Literal["all", "flagged", "faults", "explained"] = "all"
    terms: Json[Annotated[list[str], Field(max_length=50)]] = []
    until: NaiveDatetime | None = None
