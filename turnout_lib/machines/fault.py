"""A fault: its names, cause and check, its signs, and its effects on a simulated curve."""

import inspect
from typing import Any

from numpy.random import Generator
from pydantic import BaseModel, ConfigDict, TypeAdapter, field_validator

from turnout_lib.machines.effects import EFFECTS, Throw
from turnout_lib.machines.signs import Sign, sign_of

_AMOUNT = TypeAdapter[Any](float | tuple[float, float] | dict[str, tuple[float, float]])


class Fault(BaseModel):
    """One entry of the catalogue. ``cause`` and ``check`` are (English, Chinese).

    A type that has its own name for a common fault lists it ``instead_of`` that one.
    """

    model_config = ConfigDict(extra="forbid", frozen=True)

    name: str
    instead_of: str = ""
    zh: str = ""
    signature: str = ""
    signature_zh: str = ""
    cause: tuple[str, str] = ("", "")
    check: tuple[str, str] = ("", "")
    held_out: bool = False
    shows: list[Sign] = []
    effects: list[dict[str, Any]] = []

    @property
    def signs(self) -> list[Sign]:
        """What it ``shows``, or else what its effects would."""
        return self.shows or [sign_of(effect) for effect in self.effects]

    @field_validator("effects")
    @classmethod
    def _known_effects(cls, effects: list[dict[str, Any]]) -> list[dict[str, Any]]:
        for effect in effects:
            if effect.get("do") not in EFFECTS:
                raise ValueError(f"'do' must be one of {', '.join(EFFECTS)}")
            amounts = {name: _AMOUNT.validate_python(value) for name, value in effect.items() if name != "do"}
            try:
                inspect.signature(EFFECTS[effect["do"]]).bind(None, None, **amounts)
            except TypeError as error:
                raise ValueError(f"{effect['do']}: {error}") from None
            effect.update(amounts)
        return effects

    def apply(self, throw: Throw, severity: float, rng: Generator) -> None:
        """Give ``throw`` this fault, from barely visible at severity 0 to gross at 1."""
        for effect in self.effects:
            amounts = {name: _amount(value, severity, rng) for name, value in effect.items() if name != "do"}
            EFFECTS[effect["do"]](throw, rng, **amounts)


def _amount(value: Any, severity: float, rng: Generator) -> float:
    if isinstance(value, dict):
        return rng.uniform(*next(iter(value.values())))
    return value[0] + severity * (value[1] - value[0]) if isinstance(value, tuple) else value
