"""What the page may ask for. Anything else is refused before it reaches the store."""

from typing import Literal

from pydantic import BaseModel, Json, NaiveDatetime

from turnout_lib.station.serve.requests import Number, Numbers


class Nothing(BaseModel):
    """A question without particulars."""


class Numbered(BaseModel):
    """One throw or one alarm."""

    id: Number


class CurvesWanted(BaseModel):
    """Some throws."""

    ids: Json[Numbers]


class TrendWanted(BaseModel):
    """A turnout, and the dates that the reader has zoomed to."""

    turnout: str = ""
    start: NaiveDatetime | None = None
    end: NaiveDatetime | None = None


class ThrowsWanted(BaseModel):
    """The throws of the station, of a turnout or of an alarm; up to the end of the day ``until``."""

    turnout: str | None = None
    alarm: Number | None = None
    show: Literal["all", "flagged", "faults", "explained"] = "all"
    text: str = ""
    until: NaiveDatetime | None = None
