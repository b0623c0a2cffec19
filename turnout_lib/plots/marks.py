"""A colour and a marker for each named series, which it keeps from one figure to the next."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import product
from typing import Any, NamedTuple

from matplotlib.markers import MarkerStyle

from turnout_lib.evaluation.outcome import LEAK_FREE, PUBLISHED
from turnout_lib.plots.style import COLOURS

#: Shapes that can be told apart when small. No method has the circle, which is the mark of a lone series.
_METHOD_SHAPES = "Ds^v<>PX*phd"
_SHAPES = "o" + _METHOD_SHAPES


class _Mark(NamedTuple):
    colour: str
    shape: str
    filled: bool = True


#: The mark of each name that this process, and so this chapter, has drawn.
_drawn: dict[str, _Mark] = {}


def marks(names: Iterable[str]) -> dict[str, dict[str, Any]]:
    """Matplotlib's ``color`` and ``marker`` for each name, so that colour never carries the meaning alone.

    A method of ``methods.table`` has one mark throughout the book. Any other name keeps the mark that it is first given.
    """
    names = list(names)
    _drawn.update({name: mark for name, mark in _fixed_marks().items() if name in names})
    for name in names:
        if name not in _drawn:
            _drawn[name] = _free_mark([_drawn[other] for other in names if other in _drawn])
    return {name: _as_style(_drawn[name]) for name in names}


@cache
def _fixed_marks() -> dict[str, _Mark]:
    """The marks that are the same throughout the book. When the shapes run out they are used again, hollow."""
    from turnout_lib.methods.table import METHODS, OURS  # slow to import, and a lesson has no need of it

    fixed = {"": _Mark(COLOURS[0], "o"), LEAK_FREE: _Mark(COLOURS[0], "o"), PUBLISHED: _Mark(COLOURS[1], "X")}
    for number, name in enumerate(dict.fromkeys([OURS, *(method.name for method in METHODS)])):
        lap, place = divmod(number, len(_METHOD_SHAPES))
        fixed[name] = _Mark(COLOURS[(1 + place + 2 * lap) % len(COLOURS)], _METHOD_SHAPES[place], filled=lap == 0)
    return fixed


def _free_mark(neighbours: list[_Mark]) -> _Mark:
    """The mark that is least like its ``neighbours`` in the figure and, after that, least like the chapter's other marks."""
    owners = Counter([*_fixed_marks().values(), *_drawn.values()])

    def likeness(mark: _Mark) -> tuple[int, ...]:
        return (
            neighbours.count(mark),
            owners[mark],
            sum(other.colour == mark.colour for other in neighbours),
            sum(other.shape == mark.shape for other in neighbours),
            sum(other.shape == mark.shape for other in _drawn.values()),
        )

    return min((_Mark(colour, shape) for colour, shape in product(COLOURS, _SHAPES)), key=likeness)


def _as_style(mark: _Mark) -> dict[str, Any]:
    return {"color": mark.colour, "marker": mark.shape if mark.filled else MarkerStyle(mark.shape, fillstyle="none")}
