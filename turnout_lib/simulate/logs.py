"""Simulated CTCS3-300T on-board logs. The taxonomy, its weights and nearly all wordings are this project's own.

No message gives a class away: faults set off the same consequences, a fault's own message may be missing, and every
message also turns up in other logs, as a passing glitch or as one train's chronic complaint.
"""

import zlib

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
#: first level -> (messages that the whole unit shares, {second level: (weight, its own messages, its consequences)})
_FAULTS: dict[str, tuple[tuple[str, ...], dict[str, tuple[int, tuple[str, ...], str]]]] = {
    "radio": (
        ("ATP Radio connection lost", "STU-V Safe connection released", "MT Signal level low #"),
        {
            "radio timeout": (
                180,
                ("ATP No radio message for # s", "STU-V Supervision timer expired"),
                "service level redial",
            ),
            "MT failure": (60, ("MT No response to command", "MT Network registration failed"), "level redial"),
            "STU-V/GCD error": (40, ("GCD Key check failed", "STU-V Telegram sequence error"), "level bus service"),
            "single-radio handover": (
                20,
                ("ATP Handover with one radio", "MT Network registration failed"),
                "service redial",
            ),
        },
    ),
    "relay": (
        ("VDX Relay feedback timeout", "VDX Input state invalid", "TIU Output state differs"),
        {
            "emergency brake feedback": (
                110,
                ("VDX EB relay feedback wrong", "ATP Brake pressure not confirmed"),
                "emergency test failure",
            ),
            "bypass relay": (
                60,
                ("VDX Bypass relay feedback wrong", "VDX Bypass contact state invalid"),
                "test failure",
            ),
            "service brake relay": (
                40,
                ("TIU SB relay feedback wrong", "ATP Brake pressure not confirmed"),
                "test emergency service",
            ),
            "cab activation": (
                30,
                ("TIU Cab signal invalid", "TIU Direction contact state invalid"),
                "emergency failure",
            ),
        },
    ),
    "BTM": (
        ("BTM Status telegram invalid", "ATP Balise group # missed"),
        {
            "BTM port invalid": (50, ("BTM Port invalid", "BTM No response to command"), "emergency bus failure"),
            "antenna test": (30, ("BTM Antenna test failed", "BTM Signal level low #"), "failure position"),
            "bad telegram": (20, ("BTM Telegram check failed", "ATP Balise linking error"), "service position"),
        },
    ),
    "odometry": (
        ("SDP Speed values differ", "SDU Sensor state invalid"),
        {
            "radar": (40, ("SDU Radar signal lost", "SDP Radar test failed"), "position service"),
            "wheel sensor": (30, ("SDU Wheel sensor signal lost", "SDP Slip detected axle #"), "position emergency"),
        },
    ),
    "train interface": (
        ("TIU Output state differs", "TIU Status telegram timeout"),
        {
            "VDX telegram invalid": (
                30,
                ("VDX Telegram state invalid", "VDX No response to command"),
                "emergency bus test",
            ),
            "MVB error": (20, ("TIU MVB port invalid", "TIU MVB telegram sequence error"), "bus failure service"),
        },
    ),
    "core": (
        ("ATP Supervision timer expired", "ATP Self test failed"),
        {
            "A/B mismatch": (30, ("ATP Channel results differ", "SDP Speed values differ"), "emergency failure"),
            "C2CU lost": (10, ("ATP C2CU lost connection", "TCR Status telegram timeout"), "bus service failure"),
        },
    ),
    "peripherals": (
        ("ATP Unit status timeout", "TIU MVB telegram sequence error"),
        {
            "DMI lost": (20, ("ATP DMI lost connection", "DMI No response to command"), "service bus"),
            "JRU lost": (10, ("ATP JRU lost connection", "JRU Record check failed"), "test bus"),
        },
    ),
}
_CLASSES = [(unit, name, *facts) for unit, (_, members) in _FAULTS.items() for name, facts in members.items()]
_GLITCHES = sorted(
    {
        *_CONSEQUENCES.values(),
        *(m for c in _CLASSES for m in c[3]),
        *(m for shared, _ in _FAULTS.values() for m in shared),
    }
)


def simulate_logs(count: int = 552, trains: int = 40, seed: int = 0) -> Logs:
    """Simulate ``count`` fault logs from a fleet of ``trains``, each with its newest line first."""
    rng = np.random.default_rng([seed, 300])
    shares = np.cumsum([c[2] for c in _CLASSES]) / sum(c[2] for c in _CLASSES)
    classes = rng.permutation(np.searchsorted(shares, (np.arange(count) + 0.5) / count))
    chronic = [rng.choice(_GLITCHES, 2).tolist() for _ in range(trains)]
    texts, rows = [], []
    for number, (at, train) in enumerate(zip(classes, rng.integers(trains, size=count), strict=True), 1):
        unit, name, _, own, consequences = _CLASSES[at]
        messages = rng.choice(_ROUTINE, rng.integers(6, 22)).tolist() + rng.choice(_GLITCHES, rng.poisson(2)).tolist()
        messages = rng.permutation(messages + _some(chronic[train], 0.5, rng)).tolist()
        fault = _some(own[:1], 0.8, rng) + _some(own[1:], 0.55, rng) + _some(_FAULTS[unit][0], 0.45, rng)
        messages += rng.permutation(fault * rng.integers(1, 3)).tolist()
        messages += _some([_CONSEQUENCES[key] for key in consequences.split()], 0.65, rng)
        texts.append(_write([START, *messages, *rng.choice(_ROUTINE, rng.integers(0, 3))], rng))
        rows.append(
            {"file": f"log{number:04}.txt", "turnout": f"sim{seed}-train{train + 1:02}", "label": unit, "label2": name}
        )
    return Logs(texts, pd.DataFrame(rows), "simulated 300T logs", simulated=True)


def _some(messages: list[str] | tuple[str, ...], chance: float, rng: Generator) -> list[str]:
    return [message for message in messages if rng.random() < chance]


def _write(messages: list[str], rng: Generator) -> str:
    lines, clock = [], int(rng.integers(5 * 3600, 18 * 3600))
    for message in messages:
        clock += int(rng.integers(1, 200))
        unit, words = message.split(" ", 1)
        code, words = f"{zlib.crc32(message.encode()):08X}", words.replace("#", str(rng.integers(1, 60)))
        for channel in "AB"[: 1 + (message != START and rng.random() < 0.3)]:
            lines.append(f"{clock // 3600:02}:{clock // 60 % 60:02}:{clock % 60:02} {unit} {channel} {code} {words}")
    return "\n".join(reversed(lines))
