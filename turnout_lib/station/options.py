"""The ``station`` section of the settings."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator


class StationOptions(BaseModel):
    """Limits, costs and the catalogue. A station needs none of them to start."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    warning_limit: float = Field(default=0.15, gt=0, le=5, description="a rise in level or time over the baseline")
    fault_limit: float = Field(default=0.30, gt=0, le=5)
    sigmas: float = Field(default=4.5, ge=2, le=50, description="standard deviations that make a sudden departure")
    horizon: int = Field(default=50, ge=1, le=1000, description="operations ahead of the forecast")
    catalogue: Path | None = Field(default=None, description="the station's own fault catalogue")
    language: Literal["en", "zh"] = "en"
    costs: dict[str, Annotated[float, Field(ge=0)]] = Field(default={}, description="the cost of missing each class")

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.warning_limit > self.fault_limit:
            raise ValueError("warning_limit must not exceed fault_limit")
        return self
