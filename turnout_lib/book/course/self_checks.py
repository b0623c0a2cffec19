"""Self-checks: whether a student's answer is right, which usual slip would explain a wrong one, and hiding the code."""

import base64
import zlib
from contextlib import suppress
from typing import Any

import numpy as np

#: How far a student's number may lie from the expected one, so that three decimals are enough.
TOLERANCE = 1e-3
#: What an answer of the wrong type or shape raises when it is compared.
_UNFIT = (TypeError, ValueError, IndexError, KeyError, AttributeError, RuntimeError)
#: Each slip's hint, with what would undo the slip. A hint is given if the answer is right once that is undone.
_SLIPS = {
    "Give the number itself, not text. 请给出数值本身，不要写成文字。": lambda numbers: numbers,
    "Give a share from 0 to 1, not a percentage. 请给出 0 到 1 之间的小数，不要写成百分数。": lambda numbers: (
        numbers / 100
    ),
    "The size is right, but the sign is not. 大小对了，但正负号反了。": lambda numbers: -numbers,
    "The numbers are right, but in the other order. 数值对了，但顺序反了。": lambda numbers: numbers[::-1],
    "That is the share that is left over: 1 minus the answer. 这是剩下的那部分比例，即 1 减去答案。": lambda numbers: (
        1 - numbers
    ),
}


def is_right(answer: Any, expected: Any) -> bool:
    """Whether ``answer`` is the ``expected`` value or, where that is a function, passes it."""
    try:
        if callable(expected):
            return bool(expected(answer))
        answer, expected = np.asarray(answer), np.asarray(expected)
        if answer.shape != expected.shape:
            return False
        if np.issubdtype(expected.dtype, np.number):
            return bool(np.allclose(answer, expected, atol=TOLERANCE))
        return bool((answer == expected).all())
    except _UNFIT:
        return False


def hint(answer: Any, expected: Any) -> str:
    """What is amiss with a wrong answer, without giving the right one away. Empty if no usual slip explains it."""
    try:
        numbers = np.asarray(answer.strip(" %％") if isinstance(answer, str) else answer, dtype=float)
    except _UNFIT:
        return ""
    for advice, undo in _SLIPS.items():
        with suppress(IndexError):  # a single number has no order
            if is_right(undo(numbers), expected):
                return advice
    if callable(expected) or isinstance(expected, str):
        return ""
    if numbers.shape != np.shape(expected):
        if np.ndim(expected) == 0:
            return "One number is wanted, not a list. 需要的是一个数，而不是一组数。"
        return f"A list of {len(expected)} numbers is wanted. 需要的是由 {len(expected)} 个数组成的列表。"
    if any(is_right(numbers, np.round(np.asarray(expected), decimals)) for decimals in (1, 2)):
        return "Close. Keep at least three decimals. 很接近了，请至少保留三位小数。"
    return ""


def seal(code: str) -> str:
    """A self-check's code in a form that gives nothing away at a glance. It is no secret: the site has the solutions."""
    return base64.b64encode(zlib.compress(code.encode())).decode()


def unseal(sealed: str) -> str:
    """The code that was sealed."""
    return zlib.decompress(base64.b64decode(sealed)).decode()
