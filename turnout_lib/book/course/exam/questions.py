"""One student's questions. Curves are simulated afresh, and a circuit's answers come from its model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from string import ascii_uppercase
from typing import Any

import numpy as np
import yaml

from turnout_lib.book.pages.railway.chart import CURRENT, POWER
from turnout_lib.curves.container import INTERVAL_S, NORMAL
from turnout_lib.railway.checks import casebook
from turnout_lib.railway.circuits import CIRCUITS, FIVE_WIRE, NAMES
from turnout_lib.railway.faults import faults_in
from turnout_lib.railway.locking import LOCKING_MM, OPENING_MM, STROKE_MM, pose
from turnout_lib.railway.narration import POSITIONS, curve_of, joined, state_of
from turnout_lib.railway.parts import Words
from turnout_lib.railway.throw import throw
from turnout_lib.simulate.fleet import faults_of, simulate_fleet

_OPTIONS = 4
#: Milder faults can't be named by eye.
_PLAIN_TO_SEE = (0.75, 1)
#: One shades into the other, so no question asks a student to tell them apart.
_ALIKE = (
    {"jam mid-throw", "fails to lock"},
    {"oil leak", "drives out of step"},
    {"obstruction", "low friction current"},
)
_NO_FAULT = ("no fault", "无故障")
_STAGES = {
    "hard unlocking": ("unlocking", "解锁"),
    "uneven resistance": ("throwing", "转换"),
    "hard locking": ("locking", "锁闭"),
    "shorted diode": ("indication", "表示"),
}


@dataclass(frozen=True)
class Exhibit:
    """A curve of shape (channels, samples), to be drawn over a healthy one of the same machine."""

    curve: np.ndarray
    healthy: np.ndarray
    quantity: Words = CURRENT


@dataclass(frozen=True)
class Question:
    """Its ``answer`` is the letter of one of the ``options``, a number to within ``tolerance``, or empty for an essay."""

    text: Words
    answer: str | float
    reason: Words
    options: list[Words] = field(default_factory=list)
    tolerance: float = 0
    exhibit: Exhibit | None = None


@cache
def _bank() -> dict[str, Any]:
    return yaml.safe_load(Path(__file__).with_name("bank.yml").read_text(encoding="utf-8"))


class Setter:
    """Sets the questions of one paper. Nothing that it has used comes up again."""

    def __init__(self, seed: int, student: int) -> None:
        self.rng = np.random.default_rng([seed, student])
        self._used: list[Any] = []

    def _fresh(self, items: Sequence[Any]) -> Any:
        unused = [item for item in items if item not in self._used]
        self._used.append(unused[self.rng.integers(len(unused))])
        return self._used[-1]

    def _choice(
        self, text: Words, right: Words, wrong: Sequence[Words], reason: Words, exhibit: Exhibit | None = None
    ) -> Question:
        others = [option for option in dict.fromkeys(wrong) if option != right]
        options = [others[i] for i in self.rng.permutation(len(others))[: _OPTIONS - 1]]
        place = int(self.rng.integers(len(options) + 1))
        options.insert(place, right)
        return Question(text, ascii_uppercase[place], reason, options, exhibit=exhibit)

    def _simulated(self, kind: str, label: str) -> tuple[Exhibit, str]:
        """A throw of this class beside a healthy one of the same machine, and its direction."""
        counts = {NORMAL: 2} if label == NORMAL else {NORMAL: 1, label: 1}
        pair = simulate_fleet(kind, counts, machines=1, seed=int(self.rng.integers(2**31)), severity=_PLAIN_TO_SEE)
        asked = list(pair.labels).index(label)
        quantity = POWER if pair.channels == ("power",) else CURRENT
        return Exhibit(pair[asked], pair[1 - asked], quantity), pair.meta["direction"].iloc[asked]

    # Reading a curve: lessons 1 and 3

    def name_the_fault(self, kind: str) -> Question:
        faults = faults_of(kind)
        names = {NORMAL: _NO_FAULT} | {name: (name, fault.zh) for name, fault in faults.items()}
        label = self._fresh(list(names))
        wrong = [words for name, words in names.items() if {name, label} not in _ALIKE]
        reason = ("It differs only as throws do.", "与正常曲线的差别只是通常的波动。")
        if label != NORMAL:
            reason = (f"Its signature: {faults[label].signature}.", f"曲线特征：{faults[label].signature_zh}。")
        text = (f"What does this {kind} curve show?", f"这条 {kind} 曲线反映的是什么？")
        return self._choice(text, names[label], wrong, reason, self._simulated(kind, label)[0])

    def name_the_stage(self) -> Question:
        label = self._fresh(list(_STAGES))
        fault = faults_of("S700K")[label]
        text = ("In which stage does this S700K curve depart most?", "这条 S700K 曲线在哪个阶段偏离最明显？")
        reason = (f"It is {label}: {fault.signature}.", f"这是{fault.zh}：{fault.signature_zh}。")
        return self._choice(text, _STAGES[label], list(_STAGES.values()), reason, self._simulated("S700K", label)[0])

    def time_the_motor(self) -> Question:
        exhibit, _ = self._simulated("ZYJ7", "oil leak")
        running = exhibit.curve.min(axis=0) > 1  # the small step is lower, and misses a phase
        text = ("For how many seconds did this ZYJ7's motor run?", "这台 ZYJ7 的电机运转了多少秒？")
        reason = (
            "From the inrush to the drop. The small step doesn't count.",
            "从启动峰值算到电流下降为止，小台阶不算。",
        )
        return Question(text, round(running.sum() * INTERVAL_S, 1), reason, tolerance=0.4, exhibit=exhibit)

    def read_the_friction_current(self) -> Question:
        exhibit, _ = self._simulated("ZD6", self._fresh(["obstruction", "low friction current"]))
        amps = np.median(exhibit.curve[0, exhibit.healthy.shape[1] :])
        text = (
            "This ZD6's clutch is slipping. What is its friction current, in amperes?",
            "这台 ZD6 的摩擦联结器正在打滑。摩擦电流是多少安？",
        )
        reason = ("It is the height of the long, flat part.", "即长而平直的那一段的高度。")
        return Question(text, round(float(amps), 1), reason, tolerance=0.4, exhibit=exhibit)

    # The circuits: lessons 2 and 4

    def read_the_step(self) -> Question:
        exhibit, direction = self._simulated("ZYJ7", NORMAL)
        options = {
            "N-R": ("it locked reverse", "锁闭在反位"),
            "R-N": ("it locked normal", "锁闭在定位"),
            "held": ("it failed to lock", "未能锁闭"),
            "open": ("it locked, but the diode is open", "已锁闭，但二极管断路"),
        }
        text = (
            "This machine is wired as in lesson 2. How did its throw end?",
            "这台转辙机的配线与第 2 课相同。这次动作的结果是什么？",
        )
        reason = (
            "The step is on A and C after a throw to reverse, and on A and B after one to normal.",
            "转到反位后小台阶在 A、C 相，转到定位后在 A、B 相。",
        )
        return self._choice(text, options[direction], list(options.values()), reason, exhibit)

    def name_the_core(self) -> Question:
        cores = [fault for fault in faults_in(FIVE_WIRE.name).values() if fault.place == "cable"]
        fault = self._fresh(cores)
        start = next(
            start for start in POSITIONS if throw(FIVE_WIRE, fault, start).moments[-1].position == (start == "R")
        )
        thrown = throw(FIVE_WIRE, fault, start)
        lay, lay_zh = POSITIONS[start]
        text = (
            f"A five-wire turnout lay {lay}, and was ordered over. One core is at fault. Which?",
            f"五线制道岔原在{lay_zh}，操纵后记录如图。有一根芯线故障，是哪一根？",
        )
        exhibit = Exhibit(thrown.record, throw(FIVE_WIRE, start=start).record)
        return self._choice(text, fault.name, [core.name for core in cores], curve_of(thrown), exhibit)

    def predict_the_result(self, circuit: str) -> Question:
        fault = self._fresh([fault for fault in faults_in(circuit).values() if fault.place in ("cable", "machine")])
        start = self._fresh([(circuit, "N"), (circuit, "R")])[1]
        ends = {each: throw(CIRCUITS[circuit], each, start) for each in faults_in(circuit).values()}
        results = {each: state_of(end.moments[-1]._replace(motor="still")) for each, end in ends.items()}
        lay, lay_zh = POSITIONS[start]
        text = (
            f"A {NAMES[circuit][0]} turnout lies {lay}, and {fault.name[0]}. It is ordered over. What is the result?",
            f"{NAMES[circuit][1]}道岔在{lay_zh}，故障为“{fault.name[1]}”。操纵后的结果是什么？",
        )
        reason = joined([curve_of(ends[fault]), ("Try it in lesson 2.", "可在第 2 课中验证。")])
        return self._choice(text, results[fault], list(results.values()), reason)

    def find_the_fault(self, circuit: str) -> Question:
        book = casebook(circuit)
        measured = [n for n in range(len(book.faults)) if any(book.checks[c].place != "desk" for c in book.route(n))]
        number = book.faults.index(self._fresh([book.faults[n] for n in measured]))
        findings = [
            (
                f"\n• {book.checks[c].name[0]}: {book.answers[c][number][0]}",
                f"\n• {book.checks[c].name[1]}：{book.answers[c][number][1]}",
            )
            for c in book.route(number)
        ]
        call = (
            f"A {NAMES[circuit][0]} turnout lay normal and was ordered to reverse, but reverse doesn't show. What is the fault?",
            f"{NAMES[circuit][1]}道岔原在定位，向反位操纵后没有反位表示。故障是什么？",
        )
        # The wrong options are those that fit the most findings, so that each finding has to be read.
        fits = {n: sum(book.answers[c][n] == book.answers[c][number] for c in book.route(number)) for n in measured}
        nearest = sorted(measured, key=lambda n: -fits[n])[: _OPTIONS + 1]
        reason = (
            "Each other option would change at least one of these findings.",
            "其余每个选项都至少会使一项检查结果不同。",
        )
        return self._choice(
            joined([call, *findings]), book.faults[number].name, [book.faults[n].name for n in nearest], reason
        )

    # Sums: lessons 3 and 5

    def place_the_blade(self) -> Question:
        stroke = int(self.rng.choice(np.arange(LOCKING_MM + 10, STROKE_MM, 5)))
        text = (
            f"A hook lock has a stroke of {STROKE_MM} mm and an opening of {OPENING_MM} mm. When its bar has moved {stroke} mm, "
            "how many millimetres has the blade that was closed moved?",
            f"某钩式外锁闭的动程为 {STROKE_MM} mm，开程为 {OPENING_MM} mm。锁闭杆移动 {stroke} mm 时，原密贴尖轨移动了多少毫米？",
        )
        reason = (f"It stands still for the first {LOCKING_MM} mm.", f"最初的 {LOCKING_MM} mm 内它不动。")
        return Question(text, pose(stroke, external=True).opening_mm, reason, tolerance=1)

    def place_the_jam(self) -> Question:
        whole_s = round(self.rng.uniform(5, 6.5), 1)
        back_s = round(self.rng.uniform(1.5, 4.6), 1)
        text = (
            f"A drive with a stroke of {STROKE_MM} mm usually takes {whole_s} s. It stalls, and takes {back_s} s to throw back. "
            "About how many millimetres had it travelled?",
            f"某牵引点的动程为 {STROKE_MM} mm，平时转换需 {whole_s} 秒。它受阻后往回转换用了 {back_s} 秒。受阻前大约走了多少毫米？",
        )
        working = f"{STROKE_MM} × {back_s} / {whole_s}"
        return Question(text, round(STROKE_MM * back_s / whole_s), (working, working), tolerance=5)

    def count_true_alarms(self) -> Question:
        healthy = 10_000 * int(self.rng.integers(2, 10))
        faulty = 10 * int(self.rng.integers(2, 9))
        caught = int(self.rng.integers(6, 10))
        one_in = int(self.rng.choice([200, 500, 1000, 2000]))
        text = (
            f"A year has {healthy:,} healthy throws and {faulty} faulty ones. A monitor flags {caught} in 10 of the faulty, "
            f"and 1 in {one_in:,} of the healthy. Of every 100 alarms, how many are true?",
            f"一年中有 {healthy:,} 次正常动作和 {faulty} 次故障动作。监测系统对 {10 * caught}% 的故障动作报警，"
            f"每 {one_in:,} 次正常动作误报 1 次。每 100 次报警中，有多少次是真的？",
        )
        true = faulty * caught // 10
        false = healthy // one_in
        working = f"100 × {true} / ({true} + {false})"
        return Question(text, round(100 * true / (true + false), 1), (working, working), tolerance=1)

    # From the bank

    def recall(self, lesson: int) -> Question:
        entry = self._fresh(_bank()[f"lesson {lesson}"])
        text, right, reason = (tuple(entry[key]) for key in ("ask", "right", "why"))
        return self._choice(text, right, [tuple(option) for option in entry["wrong"]], reason)

    def essay(self) -> Question:
        """A question for a person to mark. Its ``reason`` lists the points to look for, and it has no answer."""
        entry = self._fresh(_bank()["essays"])
        return Question(tuple(entry["ask"]), "", tuple(entry["look for"]))


def curve_test(setter: Setter) -> list[Question]:
    """Ten curves, for after lesson 3."""
    questions = [setter.read_the_friction_current(), setter.name_the_stage(), setter.time_the_motor()]
    questions += [setter.name_the_fault(kind) for kind in ("ZD6", "ZYJ7", "S700K", "ZD6", "ZYJ7")]
    return [*questions, setter.read_the_step(), setter.name_the_core()]


def exam(setter: Setter) -> list[Question]:
    """Eighteen questions on lessons 1 to 5, in their order, and an essay."""
    return [
        *(setter.name_the_fault(kind) for kind in ("ZD6", "ZYJ7", "S700K")),
        *(setter.recall(2) for _ in range(2)),
        *map(setter.predict_the_result, CIRCUITS),
        setter.name_the_core(),
        *(setter.recall(3) for _ in range(2)),
        setter.place_the_blade(),
        setter.recall(4),
        *map(setter.find_the_fault, CIRCUITS),
        *(setter.recall(5) for _ in range(2)),
        setter.place_the_jam(),
        setter.count_true_alarms(),
        setter.essay(),
    ]


def without_circuits(setter: Setter) -> list[Question]:
    """Ten questions for which lessons 1, 3 and 5 are enough."""
    questions = [setter.name_the_stage(), *(setter.name_the_fault(kind) for kind in ("ZD6", "ZYJ7", "S700K"))]
    questions += [setter.recall(lesson) for lesson in (3, 3, 5, 5)]
    return [*questions, setter.place_the_jam(), setter.count_true_alarms()]


#: Each paper's title, and what sets its questions.
PAPERS: dict[str, tuple[Words, Callable[[Setter], list[Question]]]] = {
    "curves": (("Curve-reading test", "曲线识读测验"), curve_test),
    "exam": (("Exam: turnouts and their faults", "考试：道岔及其故障"), exam),
    "no-circuits": (("Railway questions", "铁路知识题"), without_circuits),
}
