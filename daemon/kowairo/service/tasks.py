"""Small asyncio helpers."""

import asyncio
import contextlib
import threading
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from concurrent.futures import Future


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


async def cancel(*tasks: asyncio.Future[object]) -> None:
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
