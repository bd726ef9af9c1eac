"""Numba, set up to work from a read-only install."""

import importlib
import os
import sys
from collections.abc import Callable
from typing import Any, TypeVar, cast

from kowairo.paths import cache_dir

os.environ.setdefault("NUMBA_CACHE_DIR", str(cache_dir() / "numba"))

import numba

# Where SciPy is installed, Numba loads its BLAS just to learn that it is there. That would cost
# each worker 13 MB, and no kernel needs it, so it is hidden for that moment.
if "scipy.linalg" not in sys.modules:
    sys.modules["scipy.linalg"] = cast(Any, None)
    try:
        importlib.import_module("numba.np.arraymath")
    finally:
        del sys.modules["scipy.linalg"]

_Function = TypeVar("_Function", bound=Callable[..., Any])

# All of fastmath but the assumption that nothing is infinite: searches start from infinity.
_OPTIONS: dict[str, Any] = {
    "nogil": True,
    "error_model": "numpy",
    "fastmath": {"nsz", "arcp", "contract", "afn", "reassoc"},
}


def kernel(function: _Function) -> _Function:
    """Compile `function` on first use, and cache it if any cache folder can be written."""
    try:
        return cast(_Function, numba.njit(cache=True, **_OPTIONS)(function))
    except RuntimeError:
        return cast(_Function, numba.njit(**_OPTIONS)(function))


def inlined(function: _Function) -> _Function:
    """Make `function` a part of each kernel that calls it.

    A kernel that calls another kernel may round differently once it comes from the cache.
    """
    return cast(_Function, numba.njit(inline="always", **_OPTIONS)(function))
