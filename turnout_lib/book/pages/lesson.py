"""What a lesson needs around its own code: the opening notice, self-checks and explained solutions."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from IPython import get_ipython

from turnout_lib.book.course.self_checks import hint, is_right, unseal
from turnout_lib.book.pages import show
from turnout_lib.plots.style import WIDTH, use_style

RIGHT = "Right 正确"
WRONG = "Not yet right 还不对"
UNANSWERED = "Not answered yet 尚未作答"
#: Where a notebook remembers the last cell that ran a solution. A check straight after it is about that solution.
_SOLVED_IN = "_solved_in_cell"
_NOT_YOURS = (
    "That is the book's solution, which has just replaced your answer. Run your own cell again, and then this check.\n"
    "这是参考答案的结果，它刚刚覆盖了你的答案。请重新运行你自己的单元，再运行本单元。"
)


def begin() -> None:
    """Say that the lesson's data is simulated, at the top of the page and on every figure that it draws."""
    plt.switch_backend(plt.get_backend())  # a notebook's backend sets its own defaults when it loads, so load it first
    use_style()
    plt.rcParams["figure.figsize"] = (WIDTH, 2.8)
    plt.rcParams["text.parse_math"] = True  # for the ticks of a log scale; a lesson shows none of a user's text
    show.stamp_figures("simulated data")
    show.banner(
        "note",
        "Simulated data",
        "This lesson runs on small simulated sets. No result in it was measured on a real fault.",
        zh=("仿真数据", "本课使用小规模的仿真数据。其中没有任何结果是在真实故障上测得的。"),
    )


def check(answer: Any, expected: Any) -> None:
    """Tell a student whether ``answer`` is right, and show it. A usual slip, such as a percentage, gets a hint.

    ``expected`` is the right value, or a function that says whether a value is right. An answer that is still ``...``
    or None is no error, so that a notebook runs from top to bottom as it is handed out.
    """
    if answer is ... or answer is None:
        print(UNANSWERED)
        return
    right = is_right(answer, expected)
    with np.printoptions(precision=3, suppress=True, threshold=12):
        shown = f"{answer:.4g}" if isinstance(answer, float) else str(answer)
    print(f"{RIGHT if right else WRONG}: {shown}")
    if not right and (advice := hint(answer, expected)):
        print(advice)
    if (shell := get_ipython()) and shell.user_ns.get(_SOLVED_IN) == shell.execution_count - 1:
        print(_NOT_YOURS)


def run_check(sealed: str, names: dict[str, Any]) -> None:
    """Run a sealed self-check on a copy of the notebook's ``names``, so that it changes nothing of the student's."""
    try:
        exec(unseal(sealed), dict(names))
    except NameError as error:
        print(f"{UNANSWERED}: '{error.name}' is not defined. Run the cells above first. 请先运行上面的各个单元。")


def explain(text: str, zh: str = "") -> None:
    """Say what a solution's result means. As a solution's last statement, the page shows its words and not its code."""
    if shell := get_ipython():
        shell.user_ns[_SOLVED_IN] = shell.execution_count
    show.say(text, zh=zh)
