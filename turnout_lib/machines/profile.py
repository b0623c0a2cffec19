"""A machine type's profile: how to know it, what it never does when healthy, how to simulate it, and its faults."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, PositiveFloat

from turnout_lib.machines.fault import Fault
from turnout_lib.machines.signs import Range


class _Entry(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Simulated(_Entry):
    """The ranges that a simulated fleet's machines are drawn from, in amperes or watts and in seconds."""

    channels: tuple[str, ...]
    #: The current or power while the blades move.
    level: Range
    #: How long the motor runs.
    run_s: Range
    #: The height of the inrush, and the time constant of its decay.
    peak: Range
    decay_s: Range
    #: The height and length of the indication step; 0 for a type that has none.
    step: Range = (0, 0)
    step_s: Range = (0, 0)
    #: How long the monitor goes on recording after the operation.
    rest_s: float = 0.4
    #: How strongly mechanical load shows, as a share of the level: weakly in AC current, clearly in power and DC.
    load: float
    #: Sensor noise, as a share of the level.
    noise: Range
    #: The smallest change that the monitor records.
    resolution: PositiveFloat = 0.01
    #: How many machines run one after another in a record.
    in_turn: int = Field(default=1, ge=1, le=4)
    #: What it draws against a test gauge, as a multiple of its running level.
    against_gauge: float = 1.8
    #: The share that a throw's time grows by in the deepest cold.
    slowed_by_cold: Range = (0.04, 0.1)
    #: The fault that a history suffers.
    incident: str = "hard locking"


class KnownBy(_Entry):
    """The running time and current by which a DC machine is taken for this type, where its records state none."""

    run_s: Range
    amps: Range

    def fits(self, run_s: float, amps: float) -> bool:
        """Whether a machine that usually runs like this lies in both ranges."""
        return self.run_s[0] <= run_s <= self.run_s[1] and self.amps[0] <= amps <= self.amps[1]


class Profile(_Entry):
    """One type of point machine.

    Attributes
    ----------
    aliases
        Other names that an export may state for it.
    motor
        Left out, it may be either.
    shortest_s
        No healthy machine of this type throws a turnout faster.
    cut_off_s
        A run this long without an indication step is a stall. AC machines are cut off at 13 s or 30 s.
    """

    aliases: tuple[str, ...] = ()
    motor: Literal["AC", "DC", ""] = ""
    known_by: KnownBy | None = None
    shortest_s: PositiveFloat = 1.0
    cut_off_s: PositiveFloat = 12.3
    simulated: Simulated | None = None
    faults: list[Fault] = []
