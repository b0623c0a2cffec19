"""One spelling for each class of a set of labels."""

import re
from collections import Counter
from functools import cache

import pandas as pd

from turnout_lib.curves.container import NORMAL
from turnout_lib.readers.options import ReadOptions
from turnout_lib.readers.spelling import commonest_spellings, each, fold, plain_number, squash, tidy
from turnout_lib.readers.yaml_files import built_in_catalogue

#: Labels that mean healthy, in lower case and without spaces or punctuation.
HEALTHY = {
    "normal", "healthy", "good", "ok", "okay", "fine", "pass", "passed", "nominal", "none", "nofault", "nofaults",
    "faultfree", "normaloperation", "正常", "正常曲线", "正常动作", "无", "无故障", "无异常", "良好", "健康", "合格",
}  # fmt: skip
#: A dash, underscore or space next to a letter is ignored when labels are compared. That of "-1" or "1-2" is not.
_WORD_BREAK = re.compile(r"(?<=[^\W\d_])[-_ ]+(?=\w)|(?<=\d)[-_ ]+(?=[^\W\d_])")


def class_key(label: str) -> str:
    """What all spellings of a class share: ``hard locking``, ``Hard_Locking`` and the catalogue's 锁闭困难 give the same."""
    key = _spelling_key(label)
    return key if key.isascii() else _spelling_key(_catalogue_names().get(key, key))


def spell_labels(column: pd.Series, options: ReadOptions) -> pd.Series:
    """Labels with ``normal`` for the healthy class. A class in several spellings gets the catalogue's, or its commonest."""
    healthy = {squash(options.normal_label)} if options.normal_label else HEALTHY
    column = each(column, lambda cell: plain_number(tidy(cell)))
    commonest = commonest_spellings(column, class_key)
    spellings = Counter(commonest.values())

    def spell(label: str) -> str:
        if label and squash(label) in healthy:
            return NORMAL
        if spellings[commonest[label]] == 1:
            return label
        return _catalogue_names().get(class_key(label), commonest[label])

    return each(column, spell)


def _spelling_key(label: str) -> str:
    return _WORD_BREAK.sub("", fold(label)).rstrip(".。") or label


@cache
def _catalogue_names() -> dict[str, str]:
    """Each catalogue fault's English name, under the spelling keys of both its English and its Chinese name."""
    faults = [fault for entry in built_in_catalogue().values() for fault in entry.get("faults", ())]
    return {_spelling_key(fault[key]): fault["name"] for fault in faults for key in ("name", "zh") if key in fault}
