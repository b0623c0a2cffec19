"""A throw in words, in English and Chinese: each step as it happens, and what the panel and the curve show in the end."""

from collections.abc import Iterable

from turnout_lib.curves.container import INTERVAL_S
from turnout_lib.railway.parts import Words
from turnout_lib.railway.throw import Moment, Throw

POSITIONS = {"N": ("normal", "定位"), "R": ("reverse", "反位")}
#: What is said when each relay or row comes up, and when it goes down.
_UP = {
    "FCJ": ("The interlocking orders reverse: FCJ picks up.", "联锁发出转向反位的命令：FCJ 吸起。"),
    "DCJ": ("The interlocking orders normal: DCJ picks up.", "联锁发出转向定位的命令：DCJ 吸起。"),
    "1DQJ": (
        "1DQJ picks up: it cuts the indication circuit, and the record begins.",
        "1DQJ 吸起：切断表示电路，监测开始记录。",
    ),
    "1DQJF": ("1DQJF follows, and connects phases B and C.", "1DQJF 随之吸起，接通 B、C 两相。"),
    "2DQJ": ("2DQJ turns to reverse.", "2DQJ 转极到反位。"),
    "BHJ": ("All three phases flow, so BHJ picks up.", "三相都有电流，BHJ 吸起。"),
    "TJ": ("Time is up: TJ breaks 1DQJ's hold circuit.", "限时已到：TJ 切断 1DQJ 的自闭电路。"),
    "DBJ": ("DBJ picks up: the panel shows normal.", "DBJ 吸起：控制台显示定位。"),
    "FBJ": ("FBJ picks up: the panel shows reverse.", "FBJ 吸起：控制台显示反位。"),
    "trailed": ("Wheels force the blades over from behind.", "车轮从辙叉方向挤开尖轨。"),
    "row 1": ("Row 1 closes, ready for a throw back.", "第 1 排接点接通，为回转做好准备。"),
    "row 2": ("Row 2 closes, on the way to the diode.", "第 2 排接点接通，通向二极管。"),
    "row 3": ("Row 3 closes, on the way to the diode.", "第 3 排接点接通，通向二极管。"),
    "row 4": ("Row 4 closes, ready for a throw back.", "第 4 排接点接通，为回转做好准备。"),
}
_DOWN = {
    "FCJ": ("The order ends: FCJ drops.", "命令结束：FCJ 落下。"),
    "DCJ": ("The order ends: DCJ drops.", "命令结束：DCJ 落下。"),
    "SJ": ("SJ is down: a route has locked the turnout.", "SJ 落下：道岔已被进路锁闭。"),
    "DGJ": ("DGJ is down: a train is on the turnout.", "DGJ 落下：道岔区段有车占用。"),
    "1DQJ": ("1DQJ drops: the supply is off, and the record ends.", "1DQJ 落下：切断动作电源，记录结束。"),
    "1DQJF": ("1DQJF drops too.", "1DQJF 随之落下。"),
    "2DQJ": ("2DQJ turns to normal.", "2DQJ 转极到定位。"),
    "BHJ": ("BHJ drops.", "BHJ 落下。"),
    "TJ": ("TJ resets.", "TJ 复原。"),
    "DBJ": ("DBJ drops: the normal indication goes out.", "DBJ 落下：定位表示消失。"),
    "FBJ": ("FBJ drops: the reverse indication goes out.", "FBJ 落下：反位表示消失。"),
    "row 1": ("The blades are locked: row 1 snaps open.", "尖轨已锁闭：第 1 排接点迅速断开。"),
    "row 2": ("Row 2 opens.", "第 2 排接点断开。"),
    "row 3": ("Row 3 opens.", "第 3 排接点断开。"),
    "row 4": ("The blades are locked: row 4 snaps open.", "尖轨已锁闭：第 4 排接点迅速断开。"),
}
_MOTOR = {
    "turning": ("The motor turns.", "电机转动。"),
    "slipping": ("The drive can go no further, and the clutch slips.", "传动受阻，摩擦联结器打滑。"),
    "still": ("The motor stops.", "电机停转。"),
}
_SLOW_RELEASE = (
    "1DQJ's coils have no current now: only its slow release keeps it up.",
    "1DQJ 的线圈已经断电，仅靠缓放保持吸起。",
)
_HELD = ("Current in coil 1-2 now holds 1DQJ up.", "1-2 线圈得电，使 1DQJ 自闭。")
_HELD_BY_MOTOR = ("Its current flows through coil 1-2, and so holds 1DQJ up.", "电机电流流过 1-2 线圈，使 1DQJ 自闭。")
_SMALL_STEP = (
    "Two phases now flow through the diode: that is the small step.",
    "两相电源经二极管形成电流，这就是小台阶。",
)
#: A channel that stays under this carries nothing.
_NO_AMPS = 0.1
#: One that rises above this feeds a motor: even a DC motor's inrush does, and no small step does.
_MOTOR_AMPS = 1.5
#: The small step is under this, unless the diode is shorted.
_HIGH_STEP_AMPS = 0.8


def joined(sentences: Iterable[Words]) -> Words:
    """Several sentences as one text."""
    pairs = list(sentences)
    return " ".join(english for english, _ in pairs), "".join(chinese for _, chinese in pairs)


def what_changed(before: Moment, after: Moment) -> Words:
    """What has happened between two moments; empty if nothing has."""
    sentences = [words for name, words in _DOWN.items() if name in before.up - after.up]
    sentences += [words for name, words in _UP.items() if name in after.up - before.up]
    if after.motor != before.motor:
        sentences.append(_MOTOR[after.motor])
        is_direct_current = len(after.amps) == 1
        if before.motor == "still" and is_direct_current:
            sentences.append(_HELD_BY_MOTOR)
        if after.motor == "still" and _NO_AMPS < max(after.amps) < _MOTOR_AMPS:
            sentences.append(_SMALL_STEP)
    if "1DQJ" in before.up & after.up and "1DQJ" in before.energised ^ after.energised:
        sentences.append(_HELD if "1DQJ" in after.energised else _SLOW_RELEASE)
    return joined(sentences)


def state_of(moment: Moment) -> Words:
    """Where the blades are, what the panel shows, and whatever forbids a throw."""
    lies = POSITIONS.get({0.0: "N", 1.0: "R"}.get(moment.position, ""))
    if lies and "trailed" not in moment.up:
        blades = (f"The blades are locked {lies[0]}.", f"尖轨锁闭在{lies[1]}。")
    else:
        blades = ("The blades are not locked in either position.", "尖轨没有锁闭在任何一个位置。")
    shown = POSITIONS.get(moment.indication, ("no indication", "无表示"))
    panel = (f"The panel shows {shown[0]}.", f"控制台显示{shown[1]}。")
    sentences = [blades, panel, *(_DOWN[relay] for relay in ("SJ", "DGJ") if relay not in moment.up)]
    if moment.motor == "slipping":
        sentences.append(("The motor runs on: this circuit has no timer.", "电机仍在空转：这种电路没有限时装置。"))
    return joined(sentences)


def panel_of(throw: Throw) -> Words:
    """What the signaller sees of a throw from normal."""
    shown = [moment.indication for moment in throw.moments]
    if shown[-1] == "R":
        return "Normal goes out, and reverse appears.", "定位表示消失，随后出现反位表示。"
    if not shown[0]:
        return "There was no indication before the order, and none comes.", "操纵前就没有表示，操纵后也没有。"
    if all(shown):
        return "The normal indication never goes out.", "定位表示始终没有消失。"
    if shown[-1]:
        return "Normal goes out, and comes back when the order ends.", "定位表示消失，命令结束后又恢复。"
    return "Normal goes out, and no indication comes.", "定位表示消失，此后一直无表示。"


def curve_of(throw: Throw) -> Words:
    """What a trained eye reads from the monitor's record."""
    record = throw.record
    if not record.size:
        return "There is no record.", "没有记录。"
    seconds = f"{record.shape[1] * INTERVAL_S:.1f}"
    held_s = next((moment.time_s for moment in throw.moments if moment.motor == "slipping"), None)
    if held_s is not None:
        return (
            f"The current is high from {held_s:.1f} s on, and stays so for many seconds.",
            f"从 {held_s:.1f} 秒起电流偏高，并持续多秒。",
        )
    starved = record.max(axis=1) < _MOTOR_AMPS
    if starved.all():
        return f"A record of {seconds} s, with no motor current.", f"记录长 {seconds} 秒，没有电机电流。"
    if starved.any():
        phase = throw.circuit.monitored[starved.argmax()]
        return (
            f"A record of {seconds} s: no motor current in phase {phase}, and the others are high.",
            f"记录长 {seconds} 秒：{phase} 相没有电机电流，另两相偏高。",
        )
    if throw.moments[-1].position not in (0, 1):
        return f"Three healthy phases, cut off after {seconds} s.", f"三相电流正常，但 {seconds} 秒后被切断。"
    if len(record) == 1:
        return "A complete, normal throw.", "一次完整、正常的动作。"
    step = record[:, -1].max()
    if step < _NO_AMPS:
        return "A complete throw, with no small step.", "动作完整，但没有小台阶。"
    if step > _HIGH_STEP_AMPS:
        return "A complete throw, whose small step is too high.", "动作完整，但小台阶偏高。"
    return "A complete throw, with a normal small step.", "动作完整，小台阶正常。"
