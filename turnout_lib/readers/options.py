"""Settings that settle what a file leaves open."""

import codecs
from typing import Any, Literal, get_args

from pydantic import BaseModel, ConfigDict, Field, field_validator

Role = Literal[
    "operation_id", "turnout", "station", "time", "date", "direction", "channel", "label", "label2", "values", "count",
    "sample", "unit", "interval_s", "machine_type", "temperature", "from_s", "to_s", "text", "file", "kind", "until",
    "A", "B", "C", "current", "power", "ignore",
]  # fmt: skip


class ReadOptions(BaseModel):
    """The ``read`` section of the settings. An ordinary file needs none of it.

    Parameters
    ----------
    columns : dict, default={}
        A header in the file, and what that column holds: ``values``, ``turnout``, ``time`` or another of the column
        names that are known, a channel, or ``ignore``.
    channel : str, optional
        The channel of a file that names none.
    current_unit : {"A", "mA", "0.01A"}, optional
        The unit of currents, whatever the file says.
    power_unit : {"W", "kW"}, optional
        The unit of power, whatever the file says.
    interval_s : float, optional
        Seconds between samples, whatever the file says. If neither says, 0.04.
    day_first : bool, optional
        Whether 01/02/2024 is the first of February. By default the other dates must show it.
    normal_label : str, optional
        The label that means healthy. By default ``normal``, ``healthy``, ``good``, 正常 and the like.
    station_folders : bool, optional
        Whether subfolders are stations. By default they are, unless they are named after dates or batches of files.
    sheet : str, optional
        The only sheet of a workbook to read.
    encoding : str, optional
        The encoding of text, such as ``cp1252``. By default UTF-8, UTF-16, GB18030 or Western is detected.

    Examples
    --------
    >>> from turnout_lib import ReadOptions
    >>> ReadOptions(columns={"Kurve": "values"}, current_unit="mA").columns
    {'Kurve': 'values'}
    """

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    columns: dict[str, Role] = {}
    channel: str | None = None
    current_unit: Literal["A", "mA", "0.01A"] | None = None
    power_unit: Literal["W", "kW"] | None = None
    interval_s: float | None = Field(default=None, gt=0, le=10)
    day_first: bool | None = None
    normal_label: str | None = None
    station_folders: bool | None = None
    sheet: str | None = None
    encoding: str | None = None

    @field_validator("columns", mode="before")
    @classmethod
    def _any_case(cls, columns: Any) -> Any:
        roles = {role.casefold(): role for role in get_args(Role)}
        if not isinstance(columns, dict):
            return columns or {}
        return {header: roles.get(str(role).casefold(), role) for header, role in columns.items()}

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, encoding: str | None) -> str | None:
        try:
            return codecs.lookup(encoding).name if encoding else None
        except LookupError:
            raise ValueError(f"{encoding!r} is not an encoding; use one such as utf-8, gb18030 or cp1252") from None
