"""Compiling inner loops with numba."""

from collections.abc import Callable
from typing import Any

import numba


def compiled(**options: Any) -> Callable[[Callable], Any]:
    """``numba.njit`` with these options, keeping the machine code on disk wherever numba finds a folder to write to.

    A user's first run waits for the compiler. Sorting, and assigning an array or a tuple to a slice, each add seconds to
    that wait, so do those outside the compiled function.
    """
    options = {"nogil": True, "no_cfunc_wrapper": True} | options  # threads may run it, and C never calls it

    def compile_function(function: Callable) -> Any:
        try:
            return numba.njit(cache=True, **options)(function)
        except RuntimeError:  # a read-only install, run by a user with no writable home
            return numba.njit(**options)(function)

    return compile_function
