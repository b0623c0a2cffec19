"""Batches side by side."""

import threading

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from turnout_lib.threads import in_threads


def test_results_keep_their_order_and_numpy_gets_its_threads_back():
    with threadpool_limits(2):
        before = threadpool_info()
        assert in_threads(abs, range(-50, 0)) == list(range(50, 0, -1))
        assert threadpool_info() == before


def test_an_error_in_a_batch_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        in_threads(lambda batch: 1 / batch, [2, 1, 0])


def test_a_limit_on_numpy_holds_here_too():
    if not any(pool["user_api"] == "blas" for pool in threadpool_info()):
        pytest.skip("this NumPy's threads can't be limited")
    with threadpool_limits(1):
        assert set(in_threads(lambda _: threading.get_ident(), range(8))) == {threading.get_ident()}
