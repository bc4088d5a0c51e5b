from concurrent.futures import ThreadPoolExecutor

from threadpoolctl import threadpool_info

from softmax_core.maths.parallel import cores, single_threaded_blas


def blas_threads():
    return [pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"]


def test_blas_gets_its_threads_back_when_the_first_to_start_is_not_the_last_to_end():
    before, early, late = blas_threads(), single_threaded_blas(), single_threaded_blas()
    with ThreadPoolExecutor(1) as other_thread:
        other_thread.submit(early.__enter__).result()
        with late:
            other_thread.submit(early.__exit__, None, None, None).result()
            assert set(blas_threads()) == {1}
        assert blas_threads() == before


def test_cores_are_those_that_the_process_may_use(monkeypatch):
    monkeypatch.setattr("os.sched_getaffinity", lambda process: {0}, raising=False)
    assert cores() == 1
