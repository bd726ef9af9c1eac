"""Serving the calls of several threads together."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Generic, TypeVar

_Request = TypeVar("_Request")
_Answer = TypeVar("_Answer")

_PATIENCE_S = 0.003  # A thread of the last batch that is not back by then has other work.


class Batcher(Generic[_Request, _Answer]):
    """Gathers the calls that arrive while a batch is served, and serves them as the next batch.

    It has no thread of its own: one of the callers does the work for all. A lone caller that
    follows a lone caller does not wait.
    """

    def __init__(
        self, serve: Callable[[Sequence[_Request]], Sequence[_Answer]], at_once: int = 1
    ) -> None:
        """`serve` answers each request of a batch. Up to `at_once` batches are served at a time."""
        self._serve = serve
        self._servers = threading.Semaphore(at_once)
        self._arrival = threading.Condition()
        self._waiting: list[tuple[_Request, Future[_Answer]]] = []
        self._expected = 1

    def __call__(self, request: _Request) -> _Answer:
        answer: Future[_Answer] = Future()
        with self._arrival:
            self._waiting.append((request, answer))
            first = len(self._waiting) == 1
            self._arrival.notify()
        if first:
            with self._servers:
                self._answer(self._gather())
        return answer.result()

    def _gather(self) -> list[tuple[_Request, Future[_Answer]]]:
        with self._arrival:
            self._arrival.wait_for(lambda: len(self._waiting) >= self._expected, _PATIENCE_S)
            batch, self._waiting = self._waiting, []
            return batch

    def _answer(self, batch: list[tuple[_Request, Future[_Answer]]]) -> None:
        requests, futures = zip(*batch, strict=True)
        try:
            answers = self._serve(requests)
        except BaseException as error:  # Nobody may be left waiting.
            for future in futures:
                future.set_exception(error)
            return
        with self._arrival:
            self._expected = len(batch) + len(self._waiting)
        for future, answer in zip(futures, answers, strict=True):
            future.set_result(answer)
