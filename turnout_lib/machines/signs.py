"""How a fault shows on a throw. A flagged throw is given a fault's name only if it shows one of that fault's signs."""

from typing import Annotated, Any, Literal, TypeVar, get_args

import numpy as np
from pydantic import BaseModel, BeforeValidator, ConfigDict

T = TypeVar("T")
OneOrMore = Annotated[tuple[T, ...], BeforeValidator(lambda given: [given] if isinstance(given, str) else given)]
Stage = Literal["start", "unlocking", "throwing", "locking", "indication", "whole"]
Symptom = Literal["high", "low", "long", "short", "rough", "dip", "spike", "missing"]
Ending = Literal["completed", "stalled", "cut"]
Evidence = Literal[
    "level", "hump", "peak", "ripple", "waves", "imbalance", "phase gap", "lost phase", "dead", "step", "step phases", "step pair",
    "friction", "voltage", "voltage gap", "voltage swing",
]  # fmt: skip
Range = tuple[float, float]


class Sign(BaseModel):
    """A leading departure. Whatever is left out may be anything, except that by default the throw completes.

    Attributes
    ----------
    evidence
        The measure that departs.
    also_long
        Whether the throw also takes longer.
    sensor
        Whether one channel changed as a whole, while the throw kept its time and its indication.
    voltage_normal
        Whether the voltage is recorded, and is as usual.
    times, level, peak
        The departing value, the running level and the inrush, over their usual ones.
    amps
        A DC machine's current just before it stops.
    at
        Where it begins, as a share of the usual run.
    extra_s
        The seconds by which the run is longer than usual.
    """

    model_config = ConfigDict(extra="forbid", frozen=True)

    stage: OneOrMore[Stage] = get_args(Stage)
    symptom: OneOrMore[Symptom] = get_args(Symptom)
    ending: OneOrMore[Ending] = ("completed",)
    evidence: OneOrMore[Evidence] = ()
    also_long: bool | None = None
    sensor: bool | None = None
    voltage_normal: bool | None = None
    peak: Range | None = None
    times: Range | None = None
    level: Range | None = None
    amps: Range | None = None
    at: Range | None = None
    extra_s: Range | None = None

    @property
    def ranges(self) -> dict[str, Range]:
        """The ranges that are given."""
        return {
            name: ends for name in ("times", "level", "peak", "amps", "at", "extra_s") if (ends := getattr(self, name))
        }

    @property
    def switches(self) -> dict[str, bool]:
        """What it asks to be so, or not so."""
        return self.model_dump(include={"also_long", "sensor", "voltage_normal"}, exclude_none=True)

    @property
    def conditions(self) -> int:
        """How much it asks beyond a stage, a symptom and an ending. Of several faults that fit, the one that asks most wins."""
        # A channel that can't be trusted says nothing about the machine, whatever else it seems to show.
        return (
            len(self.ranges)
            + bool(self.evidence)
            + len(self.switches)
            + len(type(self).model_fields) * bool(self.sensor)
        )


def _ends(amount: Any) -> Range:
    values = np.ravel(list(amount.values()) if isinstance(amount, dict) else amount)
    return float(values.min()), float(values.max())


def _stages(start: float, end: float) -> list[str]:
    """The stages that a change between these shares of the run may be placed in."""
    if end - start > 0.75:
        return ["whole", "throwing"]
    return ["unlocking"] if end <= 0.4 else ["locking"] if start >= 0.65 else ["throwing"]


def sign_of(effect: dict[str, Any]) -> Sign:
    """The sign that a simulated effect leaves, for a fault that lists none."""
    amounts = {name: _ends(value) for name, value in effect.items() if name != "do"}
    stages = _stages(amounts.get("start", (0, 0))[0], amounts.get("end", (1, 1))[1])
    shown: dict[str, Any]
    match effect["do"]:
        case "load":
            shown = {"stage": stages, "symptom": "high" if amounts["by"][1] > 0 else "low"}
        case "slow":
            shown = {"stage": stages, "symptom": "long"}
        case "waves" | "ripple":
            shown = {"symptom": "rough", "evidence": effect["do"]}
        case "dips":
            shown = {"symptom": "dip"}
        case "cut":
            shown = {"symptom": "short", "ending": "cut"}
        case "lose_phase":
            shown = {"evidence": "lost phase", "ending": get_args(Ending)}
        case "step":
            most = amounts["times"][1]
            shown = {"stage": "indication", "symptom": "missing" if most == 0 else "high" if most > 1 else "low"}
        case _:
            shown = _of_stall(amounts)
    return Sign(**shown)


def _of_stall(amounts: dict[str, Range]) -> dict[str, Any]:
    first, last = amounts["start"]
    low, high = amounts.get("value", (np.inf, np.inf))
    if last < 0.1 and "until" not in amounts and amounts.get("seconds", (0, 0))[1] < 1:
        return {"stage": "start", "symptom": "missing" if high < 0.2 else "high", "ending": "cut"}
    in_amperes = {"amps": (0.9 * low, 1.1 * high)} if high < 50 else {}
    return {"ending": "stalled", "at": (first - 0.05, last + 0.05), **in_amperes}
