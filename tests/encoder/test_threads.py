import threading

import numpy as np  # noqa: F401  (loads the BLAS whose threads are counted)
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from intentory.threads import in_threads, one_blas_thread


def blas_threads():
    return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}


def test_results_keep_their_order_and_work_may_nest():
    table = in_threads(lambda row: in_threads(lambda cell: row * cell, range(5)), range(40))
    assert table == [[row * cell for cell in range(5)] for row in range(40)]


def test_an_error_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        in_threads(lambda number: 1 / (number - 30), range(60))


def test_blas_gets_its_threads_back_only_when_the_last_user_leaves():
    entered, may_leave = threading.Event(), threading.Event()

    @one_blas_thread
    def other():
        entered.set()
        may_leave.wait()

    with threadpool_limits(2):
        thread = threading.Thread(target=other)
        with one_blas_thread:
            thread.start()
            entered.wait()
        meanwhile = blas_threads()
        may_leave.set()
        thread.join()
        assert (meanwhile, blas_threads()) == ({1}, {2})
