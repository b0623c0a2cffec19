"""Settings that settle what a file leaves open."""

from typing import Any, Literal, get_args

from pydantic import BaseModel, ConfigDict, Field, field_validator

Role = Literal[
    "operation_id", "turnout", "time", "date", "direction", "channel", "label", "label2", "values", "count", "sample",
    "unit", "interval_s", "machine_type", "from_s", "to_s", "text", "file", "A", "B", "C", "current", "power", "ignore",
]  # fmt: skip


class ReadOptions(BaseModel):
    """The ``read`` section of the settings. An ordinary file needs none of it."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    columns: dict[str, Role] = Field(default={}, description="a header in the file -> what that column holds")
    channel: str | None = Field(default=None, description="the channel of a file that names none")
    current_unit: Literal["A", "mA", "0.01A"] | None = None
    power_unit: Literal["W", "kW"] | None = None
    interval_s: float | None = Field(default=None, gt=0, le=10, description="seconds between samples")
    day_first: bool | None = Field(default=None, description="whether 01/02/2024 is the first of February")
    normal_label: str | None = Field(default=None, description="the label that means healthy")
    sheet: str | None = Field(default=None, description="the only sheet of a workbook to read")
    encoding: str | None = None

    @field_validator("columns", mode="before")
    @classmethod
    def _any_case(cls, columns: Any) -> Any:
        roles = {role.casefold(): role for role in get_args(Role)}
        if not isinstance(columns, dict):
            return columns or {}
        return {header: roles.get(str(role).casefold(), role) for header, role in columns.items()}
