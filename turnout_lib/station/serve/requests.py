"""What the page may ask for and write. Anything else is refused before it reaches the store."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, Field, Json, NaiveDatetime, StringConstraints

from turnout_lib.station.register.journal import Signed

#: The most throws that one request may name.
MOST_THROWS = 1000
Number = Annotated[int, Field(ge=0, lt=2**53)]
Numbers = Annotated[list[Number], Field(min_length=1, max_length=MOST_THROWS)]
#: A year outside these is a slip of the keyboard.
VisitTime = Annotated[NaiveDatetime, Field(ge=datetime(1990, 1, 1), lt=datetime(2200, 1, 1))]
Name = Annotated[str, StringConstraints(strip_whitespace=True, max_length=100)]


class Nothing(BaseModel):
    """A question without particulars."""


class Numbered(BaseModel):
    """One throw or one alarm."""

    id: Number


class CurvesWanted(BaseModel):
    """Some throws."""

    ids: Json[Numbers]


class OffersWanted(BaseModel):
    """Throws to label: those that are ``like`` this one, or else the most useful."""

    like: Number | None = None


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


class Entry(BaseModel):
    """What every entry may say."""

    author: Name = ""
    note: Annotated[str, StringConstraints(strip_whitespace=True, max_length=5000)] = ""

    @property
    def by(self) -> Signed:
        """The signature, for the journal."""
        return Signed(self.author, self.note)


class OnAlarm(Entry):
    """An acknowledgement or a closing."""

    alarm: Number


class Finding(OnAlarm):
    """What was found for an alarm, and whether that closes it."""

    name: Name
    close: bool = False


class Label(Entry):
    """What some throws show."""

    throws: Numbers
    name: Name


class Visit(Entry):
    """Maintenance, a test window or a new reference."""

    turnout: str = ""
    kind: Literal["", "greased", "adjusted", "replaced", "tested", "reference"]
    time: VisitTime
    until: VisitTime | None = None


class ModelChoice(Entry):
    """A stored model, or none."""

    model: Number | None


class Undo(Entry):
    """Entries to take back."""

    entries: Numbers
