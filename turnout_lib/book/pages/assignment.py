"""The computed parts of the assignment's page: an example of its leak, and the rubric that marking applies."""

import pandas as pd

from turnout_lib.book.course.rubric import COPIES, ESTIMATE, LABELS, LEAK, PARTS, REPORT_POINTS
from turnout_lib.book.course.tasks import BY_MACHINE, BY_THROW, WITHOUT_COPIES, make_task
from turnout_lib.book.pages import show

#: Which throws may be a throw's neighbour, in English and Chinese.
_NEIGHBOURS = {
    BY_THROW: ("Any other throw", "其他任何一次动作"),
    BY_MACHINE: ("Throws filed under other machines", "记在其他转辙机名下的动作"),
    WITHOUT_COPIES: ("The same, after every copy is deleted", "同上，但先删除所有副本"),
}


def show_leak(seed: int) -> None:
    """The three scores of one example task."""
    scores = make_task(seed, number=0, kind="ZD6").leak_scores()
    english = [(name, words, f"{scores[name]:.0%}") for name, (words, _) in _NEIGHBOURS.items()]
    chinese = [(name, words, f"{scores[name]:.0%}") for name, (_, words) in _NEIGHBOURS.items()]
    show.table(
        pd.DataFrame(english, columns=["name", "allowed neighbours", "example"]),
        "The three scores, on one simulated training set.",
        index=False,
        zh=(pd.DataFrame(chinese, columns=["名称", "允许的近邻", "示例"]), "一份仿真训练集上的三个分数。"),
    )


def show_rubric() -> None:
    """The points for each part, and what earns them."""
    points = [*(part.points for part in PARTS), REPORT_POINTS]
    english = {
        "1. Copies": (
            f"F1 (the harmonic mean of precision and recall) of {COPIES.full_at} or more",
            f"F1 of {COPIES.none_at} or less",
        ),
        "2. The leak": (f"All three within {LEAK.full_at:.0%} of the key's", f"One is {LEAK.none_at:.0%} out"),
        "3. Labels": (
            f"{LABELS.full_at:.0%} of the way up to a plain random forest's balanced accuracy on your repaired data",
            "No better than our CurveClassifier on your files as they are",
        ),
        "4. Prediction": (
            f"Within {ESTIMATE.full_at:.0%} of your real score",
            f"{ESTIMATE.none_at:.0%} out, or no marks in part 3",
        ),
        "5. The railway": ("Every answer is right", "None is"),
        "Report": ("See below", ""),
    }
    chinese = {
        "1. 副本": (f"F1（精确率与召回率的调和平均）不低于 {COPIES.full_at}", f"F1 不高于 {COPIES.none_at}"),
        "2. 泄露": (f"三个分数与答案相差都不超过 {LEAK.full_at:.0%}", f"有一个相差 {LEAK.none_at:.0%}"),
        "3. 标签": (
            f"以普通随机森林在修复后数据上的平衡准确率为目标，完成了差距的 {LABELS.full_at:.0%}",
            "不高于我们的 CurveClassifier 在原样文件上的得分",
        ),
        "4. 预测": (f"与实际得分相差不超过 {ESTIMATE.full_at:.0%}", f"相差 {ESTIMATE.none_at:.0%}，或第三部分未得分"),
        "5. 铁路知识": ("全部答对", "全部答错"),
        "报告": ("见下文", ""),
    }
    show.table(
        _rubric(english, points, ["part", "points", "full marks", "no marks"]),
        "The rubric. Between the two ends, marks are in proportion. Distances are in percentage points.",
        index=False,
        zh=(
            _rubric(chinese, points, ["部分", "分值", "满分", "零分"]),
            "评分标准。两端之间按比例给分；差距以百分点计。",
        ),
    )


def _rubric(ends: dict[str, tuple[str, str]], points: list[int], columns: list[str]) -> pd.DataFrame:
    rows = [(part, worth, *ends[part]) for part, worth in zip(ends, points, strict=True)]
    return pd.DataFrame(rows, columns=columns)
