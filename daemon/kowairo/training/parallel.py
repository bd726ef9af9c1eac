"""Spreading work over the cores or a Dask cluster, with a progress bar."""

import logging
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from typing import Any, TypeVar

import joblib
from tqdm import tqdm

from kowairo.errors import KowairoError, needs_extra

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_cluster: ContextVar[Any] = ContextVar("cluster", default=None)


@contextmanager
def workers(jobs: int | None = None, dask: str | None = None) -> Iterator[None]:
    """Within the block, `spread` uses `jobs` processes (None: one a core) or a Dask cluster.

    `dask` is a scheduler's address, or "local" to start a cluster on this machine.
    """
    if dask is None:
        # joblib replaces a worker that grows, as one does on loading the next language's voice.
        warnings.filterwarnings("ignore", "A worker stopped while some jobs")
        with joblib.parallel_config(n_jobs=jobs or -1):
            yield
        return
    with needs_extra("dask"):
        from distributed import Client
    logging.getLogger("distributed").setLevel(logging.ERROR)
    try:
        if dask == "local":
            client = Client(
                n_workers=jobs or joblib.cpu_count(),
                threads_per_worker=1,
                host="127.0.0.1",
                dashboard_address="127.0.0.1:0",
                scheduler_kwargs={"dashboard": False},
                silence_logs=logging.CRITICAL,
            )
        else:
            client = Client(dask, timeout=10)
    except (OSError, ValueError) as error:
        raise KowairoError(
            f"cannot reach a Dask scheduler at {dask!r}; give one like tcp://HOST:8786, or local"
        ) from error
    token = _cluster.set(client)
    with client:
        try:
            yield
        finally:
            _cluster.reset(token)


def spread(
    work: Callable[[Sequence[_Item]], list[_Result]], items: Sequence[_Item], size: int, title: str
) -> list[_Result]:
    """The results of `work` on batches of `size` items, in order."""
    batches = [items[start : start + size] for start in range(0, len(items), size)]
    done: Iterator[list[_Result]] = map(work, batches)
    if client := _cluster.get():
        done = _on_cluster(client, work, batches)
    elif len(batches) > 1:
        done = joblib.Parallel(return_as="generator")(map(joblib.delayed(work), batches))
    results: list[_Result] = []
    with tqdm(total=len(items), desc=title, disable=None if items else True, leave=False) as bar:
        for batch in done:
            results += batch
            bar.update(len(batch))
    return results


def _on_cluster(client: Any, work: Callable[[Any], Any], batches: list[Any]) -> Iterator[Any]:
    """joblib's own Dask backend would hang on these tasks, and send `work` with each."""
    client.wait_for_workers(1)
    (shared,) = client.scatter([partial(work)], broadcast=True, hash=False)
    # Inside a partial, a batch is safe from Dask's habit of rebuilding the dataclasses in a list.
    for future in [client.submit(partial(_apply, batch), shared, pure=False) for batch in batches]:
        yield future.result()


def _apply(batch: Any, work: Callable[[Any], Any]) -> Any:
    return work(batch)
