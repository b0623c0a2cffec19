"""How the blades and their locks move in a throw, and the load that the motor feels. The figures are typical."""

from typing import NamedTuple

import numpy as np

#: The lock bar of a hook lock travels as far as the blades open, and then the further distance that locking takes.
OPENING_MM = 160
LOCKING_MM = 60
STROKE_MM = OPENING_MM + LOCKING_MM
#: A well-adjusted drive never locks on a gauge this thick. It does on one of 2 mm, since rods and blade bend that far.
REFUSED_MM = 4

#: Loads are a sketch, in units of the load while the blades slide. A lock adds this at its tightest.
_LOCK = 0.25
#: What each millimetre of a gauge adds as it is forced home.
_EACH_MM = 0.2
#: The load at which the clutch or the relief valve gives way.
_GIVES_WAY = 1.9


class Pose(NamedTuple):
    """The mechanism at one point of a throw."""

    #: How far the drive has got, in millimetres of a hook lock's bar.
    drive_mm: float
    #: How far each blade lies from its stock rail: the one that was closed, and the one that was open.
    opening_mm: float
    closing_mm: float
    #: How far the lock is engaged, from 0 to 1, for the old position and for the new.
    old_lock: float
    new_lock: float
    #: "unlocking", "throwing", "locking", "locked" or "held".
    stage: str
    load: float


def pose(driven_mm: float, external: bool, obstacle_mm: float = 0) -> Pose:
    """Where everything is once the motor has turned enough for ``driven_mm``, with an obstacle at the closing blade."""
    # A hook lock's bar draws the open blade from the start. Joined blades wait until the machine has unlocked.
    lead_mm = 0 if external else LOCKING_MM / 2
    lock_mm = LOCKING_MM - lead_mm
    furthest_mm = lead_mm + OPENING_MM - obstacle_mm if obstacle_mm >= REFUSED_MM else STROKE_MM
    drive_mm = min(driven_mm, furthest_mm)

    opening_mm = float(np.clip(drive_mm - lock_mm, 0, OPENING_MM))
    closing_mm = float(np.clip(OPENING_MM - (drive_mm - lead_mm), obstacle_mm, OPENING_MM))
    old_lock = max(0, 1 - drive_mm / lock_mm)
    new_lock = max(0, 1 - (STROKE_MM - drive_mm) / lock_mm)
    if drive_mm == furthest_mm < STROKE_MM:
        return Pose(drive_mm, opening_mm, closing_mm, old_lock, new_lock, "held", _GIVES_WAY)

    stage = "unlocking" if old_lock else "locked" if new_lock == 1 else "locking" if new_lock else "throwing"
    locks = _LOCK * np.sin(np.pi * old_lock) + (_LOCK + _EACH_MM * obstacle_mm) * np.sin(np.pi * new_lock)
    load = 0 if stage == "locked" else 1 + float(locks)
    return Pose(drive_mm, opening_mm, closing_mm, old_lock, new_lock, stage, load)
