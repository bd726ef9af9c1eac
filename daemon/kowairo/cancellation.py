"""Stopping work whose result nobody wants any more.

A thread cannot be interrupted, so long work calls `checkpoint` between its steps.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_unwanted: ContextVar[threading.Event | None] = ContextVar("unwanted", default=None)


class Cancelled(BaseException):
    """It is no `Exception`, so that a handler of errors does not take it for one."""


def checkpoint() -> None:
    """Raise `Cancelled` if this thread's job has been cancelled."""
    if (unwanted := _unwanted.get()) and unwanted.is_set():
        raise Cancelled


@contextmanager
def cancelled_by(unwanted: threading.Event | None) -> Iterator[None]:
    """Inside, checkpoints raise once `unwanted` is set. With None they never do."""
    token = _unwanted.set(unwanted)
    try:
        yield
    finally:
        _unwanted.reset(token)
