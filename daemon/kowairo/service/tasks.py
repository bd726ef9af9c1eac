"""Small asyncio helpers."""

import asyncio
import contextlib
import threading
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from concurrent.futures import Future
from typing import Any


async def in_thread(work: Callable[[], None]) -> None:
    """Like asyncio.to_thread, but work that is stuck in a read cannot hold up the exit."""
    future: Future[None] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            work()
            future.set_result(None)
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, name="input", daemon=True).start()
    await asyncio.wrap_future(future)


async def first_of(*work: Awaitable[object]) -> None:
    """Run until one of them ends, cancel the others, and raise what it raised."""
    async with running(*work) as tasks:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        for task in done:
            task.result()


@contextlib.asynccontextmanager
async def running(*work: Awaitable[object]) -> AsyncIterator[Sequence[asyncio.Future[object]]]:
    """Tasks that are cancelled, and awaited, when the block ends."""
    tasks = [asyncio.ensure_future(item) for item in work]
    try:
        yield tasks
    finally:
        await cancel(*tasks)


def in_background(work: Awaitable[object]) -> asyncio.Future[object]:
    """A task that nobody awaits. If it fails, `background_failure` raises its error."""

    def report(task: asyncio.Future[object]) -> None:
        if not task.cancelled() and (error := task.exception()):
            task.get_loop().call_exception_handler({"message": "a task failed", "exception": error})

    task = asyncio.ensure_future(work)
    task.add_done_callback(report)
    return task


async def background_failure() -> None:
    """Wait until a callback or a background task of this loop fails, and raise its error.

    The loop would only log it, and leave a daemon that looks well but no longer hears.
    """
    loop = asyncio.get_running_loop()
    failure: asyncio.Future[None] = loop.create_future()

    def handle(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
        if failure.done() or not isinstance(error := context.get("exception"), Exception):
            loop.default_exception_handler(context)
        else:
            failure.set_exception(error)

    loop.set_exception_handler(handle)
    await failure


async def cancel(*tasks: asyncio.Future[object]) -> None:
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
