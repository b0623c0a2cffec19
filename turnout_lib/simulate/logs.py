"""Simulated CTCS3-300T on-board logs. The taxonomy, its weights and nearly all wordings are this project's own.

No message gives a class away: faults set off the same consequences, a fault's own message may be missing, and every
message also turns up in other logs, as a passing glitch or as one train's chronic complaint.
"""

import zlib
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.random import Generator

from turnout_lib.logs import Logs

START = "ATP Initialised and Started"
_ROUTINE = (
    "ATP Brake test step # success",
    "BTM Balise group # received",
    "ATP Mode changed to full supervision",
    "STU-V Safe connection established with RBC #",
    "ATP Movement authority received length #",
    "DMI Driver data confirmed",
    "SDP Wheel diameter # accepted",
    "TCR Carrier frequency # locked",
    "ATP Level changed to CTCS-3",
    "JRU Record # stored",
    "MT Registered to network",
    "VDX Relay feedback test passed",
    "C2CU Standby status received",
    "TIU MVB port # active",
)
_CONSEQUENCES = {
    "service": "ATP Service brake applied",
    "emergency": "ATP Emergency brake applied",
    "failure": "ATP System failure mode entered",
    "level": "ATP Level changed to CTCS-2",
    "position": "ATP Position confidence exceeded",
    "bus": "ATP Profibus connection lost",
    "test": "ATP Brake test step # not success",
    "redial": "MT Redial attempt #",
}


class _Fault(NamedTuple):
    """A second-level class."""

    #: The first-level class.
    unit: str
    name: str
    #: How often it occurs, relative to the others.
    weight: int
    #: The message that it usually gives, and one that it sometimes does.
    usual: str
    occasional: str
    #: Keys of ``_CONSEQUENCES``.
    consequences: tuple[str, ...]


#: The messages that any fault of a unit may give.
_UNIT_MESSAGES = {
    "radio": ("ATP Radio connection lost", "STU-V Safe connection released", "MT Signal level low #"),
    "relay": ("VDX Relay feedback timeout", "VDX Input state invalid", "TIU Output state differs"),
    "BTM": ("BTM Status telegram invalid", "ATP Balise group # missed"),
    "odometry": ("SDP Speed values differ", "SDU Sensor state invalid"),
    "train interface": ("TIU Output state differs", "TIU Status telegram timeout"),
    "core": ("ATP Supervision timer expired", "ATP Self test failed"),
    "peripherals": ("ATP Unit status timeout", "TIU MVB telegram sequence error"),
}
_FAULTS = (
    _Fault(
        "radio",
        "radio timeout",
        weight=180,
        usual="ATP No radio message for # s",
        occasional="STU-V Supervision timer expired",
        consequences=("service", "level", "redial"),
    ),
    _Fault(
        "radio",
        "MT failure",
        weight=60,
        usual="MT No response to command",
        occasional="MT Network registration failed",
        consequences=("level", "redial"),
    ),
    _Fault(
        "radio",
        "STU-V/GCD error",
        weight=40,
        usual="GCD Key check failed",
        occasional="STU-V Telegram sequence error",
        consequences=("level", "bus", "service"),
    ),
    _Fault(
        "radio",
        "single-radio handover",
        weight=20,
        usual="ATP Handover with one radio",
        occasional="MT Network registration failed",
        consequences=("service", "redial"),
    ),
    _Fault(
        "relay",
        "emergency brake feedback",
        weight=110,
        usual="VDX EB relay feedback wrong",
        occasional="ATP Brake pressure not confirmed",
        consequences=("emergency", "test", "failure"),
    ),
    _Fault(
        "relay",
        "bypass relay",
        weight=60,
        usual="VDX Bypass relay feedback wrong",
        occasional="VDX Bypass contact state invalid",
        consequences=("test", "failure"),
    ),
    _Fault(
        "relay",
        "service brake relay",
        weight=40,
        usual="TIU SB relay feedback wrong",
        occasional="ATP Brake pressure not confirmed",
        consequences=("test", "emergency", "service"),
    ),
    _Fault(
        "relay",
        "cab activation",
        weight=30,
        usual="TIU Cab signal invalid",
        occasional="TIU Direction contact state invalid",
        consequences=("emergency", "failure"),
    ),
    _Fault(
        "BTM",
        "BTM port invalid",
        weight=50,
        usual="BTM Port invalid",
        occasional="BTM No response to command",
        consequences=("emergency", "bus", "failure"),
    ),
    _Fault(
        "BTM",
        "antenna test",
        weight=30,
        usual="BTM Antenna test failed",
        occasional="BTM Signal level low #",
        consequences=("failure", "position"),
    ),
    _Fault(
        "BTM",
        "bad telegram",
        weight=20,
        usual="BTM Telegram check failed",
        occasional="ATP Balise linking error",
        consequences=("service", "position"),
    ),
    _Fault(
        "odometry",
        "radar",
        weight=40,
        usual="SDU Radar signal lost",
        occasional="SDP Radar test failed",
        consequences=("position", "service"),
    ),
    _Fault(
        "odometry",
        "wheel sensor",
        weight=30,
        usual="SDU Wheel sensor signal lost",
        occasional="SDP Slip detected axle #",
        consequences=("position", "emergency"),
    ),
    _Fault(
        "train interface",
        "VDX telegram invalid",
        weight=30,
        usual="VDX Telegram state invalid",
        occasional="VDX No response to command",
        consequences=("emergency", "bus", "test"),
    ),
    _Fault(
        "train interface",
        "MVB error",
        weight=20,
        usual="TIU MVB port invalid",
        occasional="TIU MVB telegram sequence error",
        consequences=("bus", "failure", "service"),
    ),
    _Fault(
        "core",
        "A/B mismatch",
        weight=30,
        usual="ATP Channel results differ",
        occasional="SDP Speed values differ",
        consequences=("emergency", "failure"),
    ),
    _Fault(
        "core",
        "C2CU lost",
        weight=10,
        usual="ATP C2CU lost connection",
        occasional="TCR Status telegram timeout",
        consequences=("bus", "service", "failure"),
    ),
    _Fault(
        "peripherals",
        "DMI lost",
        weight=20,
        usual="ATP DMI lost connection",
        occasional="DMI No response to command",
        consequences=("service", "bus"),
    ),
    _Fault(
        "peripherals",
        "JRU lost",
        weight=10,
        usual="ATP JRU lost connection",
        occasional="JRU Record check failed",
        consequences=("test", "bus"),
    ),
)
#: Every message that can point to a fault. Each also turns up in other logs.
_GLITCHES = sorted(
    {
        *_CONSEQUENCES.values(),
        *(message for fault in _FAULTS for message in (fault.usual, fault.occasional)),
        *(message for messages in _UNIT_MESSAGES.values() for message in messages),
    }
)
#: The chance that a log holds each message of a kind. They are this project's own choice.
_CHANCE = {"usual": 0.8, "occasional": 0.55, "unit": 0.45, "consequence": 0.65, "chronic": 0.5}
#: The chance that both of the computer's channels, A and B, log a message.
_BOTH_CHANNELS = 0.3


def simulate_logs(count: int = 552, trains: int = 40, seed: int = 0, clarity: float = 1, complaints: int = 2) -> Logs:
    """Simulate fault logs of on-board equipment, each with its newest line first.

    Parameters
    ----------
    count : int, default=552
        How many logs.
    trains : int, default=40
        Each log comes from a train drawn at random.
    seed : int, default=0
        Also part of each train's name.
    clarity : float, default=1
        Multiplies the chance that a fault logs each of its own messages.
    complaints : int, default=2
        How many misleading messages each train keeps logging. They are what makes trains differ.

    Returns
    -------
    Logs
        With both levels of class.

    Examples
    --------
    >>> from turnout_lib.simulate.logs import simulate_logs
    >>> len(simulate_logs(20))
    20
    """
    rng = np.random.default_rng([seed, 300])
    weights = [fault.weight for fault in _FAULTS]
    cumulative_shares = np.cumsum(weights) / sum(weights)
    classes = rng.permutation(np.searchsorted(cumulative_shares, (np.arange(count) + 0.5) / count))
    chronic = [rng.choice(_GLITCHES, complaints).tolist() for _ in range(trains)]
    train_of_log = rng.integers(trains, size=count)
    texts = []
    rows = []
    for number, (code, train) in enumerate(zip(classes, train_of_log, strict=True), 1):
        fault = _FAULTS[code]
        texts.append(_write(_messages(fault, chronic[train], clarity, rng), rng))
        turnout = f"sim{seed}-train{train + 1:02}"
        rows.append({"file": f"log{number:04}.txt", "turnout": turnout, "label": fault.unit, "label2": fault.name})
    return Logs(texts, pd.DataFrame(rows), "simulated 300T logs", simulated=True)


def _messages(fault: _Fault, chronic: list[str], clarity: float, rng: Generator) -> list[str]:
    """One run's messages in order of time, on a train with these ``chronic`` complaints."""
    routine = rng.choice(_ROUTINE, rng.integers(6, 22)).tolist()
    glitches = rng.choice(_GLITCHES, rng.poisson(2)).tolist()
    before = rng.permutation(routine + glitches + _some(chronic, _CHANCE["chronic"], rng)).tolist()

    symptoms = _some([fault.usual], clarity * _CHANCE["usual"], rng)
    symptoms += _some([fault.occasional], clarity * _CHANCE["occasional"], rng)
    symptoms += _some(_UNIT_MESSAGES[fault.unit], clarity * _CHANCE["unit"], rng)
    repeats = rng.integers(1, 3)
    during = rng.permutation(symptoms * repeats).tolist()

    consequences = _some([_CONSEQUENCES[key] for key in fault.consequences], _CHANCE["consequence"], rng)
    after = rng.choice(_ROUTINE, rng.integers(0, 3)).tolist()
    return [START, *before, *during, *consequences, *after]


def _some(messages: list[str] | tuple[str, ...], chance: float, rng: Generator) -> list[str]:
    return [message for message in messages if rng.random() < chance]


def _write(messages: list[str], rng: Generator) -> str:
    """The log's text, for a run that starts between 05:00 and 18:00. Each ``#`` becomes a number."""
    second = int(rng.integers(5 * 3600, 18 * 3600))
    lines = []
    for message in messages:
        second += int(rng.integers(1, 200))
        clock = f"{second // 3600:02}:{second // 60 % 60:02}:{second % 60:02}"
        code = f"{zlib.crc32(message.encode()):08X}"
        unit, wording = message.split(" ", 1)
        words = wording.replace("#", str(rng.integers(1, 60)))
        channels = "AB" if message != START and rng.random() < _BOTH_CHANNELS else "A"
        lines += [f"{clock} {unit} {channel} {code} {words}" for channel in channels]
    return "\n".join(reversed(lines))
