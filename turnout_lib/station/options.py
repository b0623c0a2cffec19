"""The ``station`` section of the settings."""

import re
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, field_validator, model_validator


class StationOptions(BaseModel):
    """Limits, costs and the catalogue. A station needs none of them to start.

    Parameters
    ----------
    warning_limit : float, default=0.15
        The rise in running level or throw time over a turnout's baseline, net of weather, that is a warning.
    fault_limit : float, default=0.30
        The rise that is a fault, and that forecasts count down to.
    sigmas : float, default=4.5
        The standard deviations from its reference at which a throw has departed.
    horizon : int, default=50
        How many operations ahead the forecast looks.
    machine_type : str, optional
        The type of the machines whose records state none, such as ``"S700K"``.
    max_throw_s : float, optional
        Any longer run of the motor is a fault, whatever the reference. No shorter one is taken for a stall without one.
    max_current_a : float, optional
        Any higher running current is a fault.
    max_power_w : float, optional
        Any higher running power is a fault.
    friction_current_a : (float, float), optional
        The range in which a DC machine's clutch must slip. It is checked on every stall, tests included.
    catalogue : path, optional
        The station's own fault catalogue, in place of the built-in one.
    language : {"en", "zh"}, default="en"
        That of the reasons in ``operations.csv``, and that in which the report opens.
    costs : dict, optional
        For training: the cost of missing each class.

    Examples
    --------
    >>> from turnout_lib import StationOptions
    >>> StationOptions(max_throw_s=6.5, friction_current_a=(2.3, 2.9)).sigmas
    4.5
    """

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    warning_limit: float = Field(default=0.15, gt=0, le=5, description="a rise in level or time over the baseline")
    fault_limit: float = Field(default=0.30, gt=0, le=5)
    sigmas: float = Field(default=4.5, ge=2, le=50, description="standard deviations that make a sudden departure")
    horizon: int = Field(default=50, ge=1, le=1000, description="operations ahead of the forecast")
    machine_type: str = Field(default="", description="the type of machines whose records state none")
    max_throw_s: PositiveFloat | None = None
    max_current_a: PositiveFloat | None = None
    max_power_w: PositiveFloat | None = None
    friction_current_a: tuple[PositiveFloat, PositiveFloat] | None = None
    catalogue: Path | None = Field(default=None, description="the station's own fault catalogue")
    language: Literal["en", "zh"] = "en"
    costs: dict[str, Annotated[float, Field(ge=0)]] = Field(default={}, description="the cost of missing each class")

    @field_validator("friction_current_a", mode="before")
    @classmethod
    def _as_typed(cls, given: object) -> object:
        """On the command line a range is text, such as ``2.3-2.9`` or ``[2.3, 2.9]``."""
        return re.findall(r"[\d.]+", given) if isinstance(given, str) else given

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.warning_limit > self.fault_limit:
            raise ValueError("warning_limit must not exceed fault_limit")
        if self.friction_current_a and self.friction_current_a[0] >= self.friction_current_a[1]:
            raise ValueError("friction_current_a is the lowest and then the highest current")
        return self
