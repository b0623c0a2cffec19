"""What neighbouring figures have in common."""

import matplotlib.pyplot as plt
import pandas as pd
import pytest

from turnout_lib.methods.table import METHODS
from turnout_lib.plots import scores, tradeoffs
from turnout_lib.plots.marks import marks


@pytest.fixture(autouse=True)
def closed_afterwards():
    yield
    plt.close("all")


def drawn(axes):
    return {line.get_label(): (line.get_color(), line.get_marker(), line.get_fillstyle()) for line in axes[0].lines}


def test_a_method_keeps_its_mark_whatever_it_is_drawn_with():
    names = [method.name for method in METHODS] + ["LSTM", "last value", "GRU"]
    table = pd.DataFrame({"x": 1.0, "y": 2.0}, names)
    together = drawn(tradeoffs.scatters({"": table}))
    some = drawn(scores.lines({"": table[::-2].T.set_axis([1, 2])}, "y"))
    assert some.items() <= together.items()
    assert len(set(together.values())) == len(names)
    assert len({mark[1:] for mark in list(together.values())[: len(METHODS)]}) == len(METHODS)


def test_other_series_of_one_figure_differ_in_colour_and_in_shape():
    styles = marks(f"series {number}" for number in range(6)).values()
    assert len({style["color"] for style in styles}) == len({style["marker"] for style in styles}) == 6


def test_a_matrix_gives_whole_class_names():
    names = ["high locking resistance", "Switch point worn or broken, between the switch point and the stock rail"]
    (ax,) = scores.confusions({"": pd.DataFrame([[3, 1], [0, 2]], names, names)})
    for labels in (ax.get_xticklabels(), ax.get_yticklabels()):
        assert [label.get_text().replace("\n", " ") for label in labels] == names
