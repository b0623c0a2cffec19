"""What a lesson needs around its own code: the opening notice, self-checks and explained solutions."""

from collections.abc import Callable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from IPython import get_ipython
from matplotlib.figure import Figure

from turnout_lib.book.pages import show
from turnout_lib.plots.style import WIDTH, use_style

RIGHT = "Right 正确"
WRONG = "Not yet right 还不对"
UNANSWERED = "Not answered yet 尚未作答"
#: How far a student's number may lie from the expected one, so that three decimals are enough.
TOLERANCE = 1e-3


def begin() -> None:
    """Say that the lesson's data is simulated, at the top of the page and on every figure that it draws."""
    plt.switch_backend(plt.get_backend())  # a notebook's backend sets its own defaults when it loads, so load it first
    use_style()
    plt.rcParams["figure.figsize"] = (WIDTH, 2.8)
    plt.rcParams["text.parse_math"] = True  # for the ticks of a log scale; a lesson shows none of a user's text
    if shell := get_ipython():
        shell.display_formatter.formatters["image/png"].for_type(Figure, _stamped)
    show.banner(
        "note",
        "Simulated data",
        "This lesson runs on small simulated sets. No result in it was measured on a real fault.",
        zh=("仿真数据", "本课使用小规模的仿真数据。其中没有任何结果是在真实故障上测得的。"),
    )


def check(answer: Any, expected: Any) -> None:
    """Tell a student whether ``answer`` is right, and show it.

    ``expected`` is the right value, or a function that says whether a value is right. An answer that is still ``...``
    or None is no error, so that a notebook runs from top to bottom as it is handed out.
    """
    if answer is ... or answer is None:
        print(UNANSWERED)
        return
    is_right: Callable[[Any], Any] = expected if callable(expected) else lambda value: _same(value, expected)
    try:
        verdict = RIGHT if is_right(answer) else WRONG
    except (TypeError, ValueError, IndexError, KeyError, AttributeError):  # an answer of the wrong type or shape
        verdict = WRONG
    with np.printoptions(precision=3, suppress=True, threshold=12):
        print(f"{verdict}: {answer:.3g}" if isinstance(answer, float) else f"{verdict}: {answer}")


def explain(text: str, zh: str = "") -> None:
    """Say what a solution's result means. As a solution's last statement, the page shows its words and not its code."""
    show.say(text, zh=zh)


def _same(answer: Any, expected: Any) -> bool:
    answer = np.asarray(answer)
    expected = np.asarray(expected)
    if answer.shape != expected.shape:
        return False
    if np.issubdtype(expected.dtype, np.number):
        return bool(np.allclose(answer, expected, atol=TOLERANCE))
    return bool((answer == expected).all())


def _stamped(figure: Figure) -> tuple[bytes, dict[str, str]]:
    """A figure as a PNG that says "simulated", with its titles and axis labels as its description."""
    labels = (text for ax in figure.axes for text in (ax.get_title(), ax.get_ylabel(), ax.get_xlabel()))
    description = "A plot of simulated data: " + "; ".join(dict.fromkeys(filter(None, labels)))
    return show.stamped_png(figure, "simulated data"), {"alt": description}
