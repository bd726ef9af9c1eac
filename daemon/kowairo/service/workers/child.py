"""The main loop of a worker process: length-prefixed pickles on its standard streams."""

import gc
import os
import pickle
import resource
import struct
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from kowairo.cancellation import Cancelled, cancelled_by
from kowairo.errors import KowairoError, PluginError
from kowairo.processes import die_with_parent, private_stdout
from kowairo.service.heap import Heap, reuse_buffers

LENGTH = struct.Struct("<I")

_SLACK_MB_A_LANE = 8  # The buffers for an ordinary sentence stay in the heap.


def framed(message: object) -> bytes:
    data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return LENGTH.pack(len(data)) + data


def _receive() -> Any:
    header = sys.stdin.buffer.read(LENGTH.size)
    if len(header) < LENGTH.size:
        os._exit(0)
    return pickle.loads(sys.stdin.buffer.read(LENGTH.unpack(header)[0]))


def _described(error: BaseException) -> str:
    """Where it went wrong. Not the message, which may quote what was said."""
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} at {Path(place.filename).name}:{place.lineno}"


def main() -> None:
    """Load the engines that the parent names, then run the functions that it sends."""
    die_with_parent()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a core dump would hold speech
    out, lock = private_stdout(), threading.Lock()
    unwanted: dict[int, threading.Event] = {}  # There is one for each call in hand.

    def send(number: int, result: object) -> None:
        with lock:
            out.write(framed((number, result)))
            out.flush()

    def answer(number: int, function: Callable[[Any, Any], object], argument: object) -> None:
        try:
            with cancelled_by(unwanted[number]):
                send(number, function(engines, argument))
        except Cancelled:
            send(number, Cancelled())
        except BaseException as error:  # a plugin may even call sys.exit
            about_settings = function is lifecycle.configure and isinstance(error, KowairoError)
            safe = about_settings or isinstance(error, PluginError)
            send(number, KowairoError(str(error) if safe else _described(error)))
        del unwanted[number]
        heap.check()

    gc.disable()  # loading makes many objects and little garbage
    from kowairo.service.workers import lifecycle

    kind, setup, lanes = _receive()
    try:
        engines = kind.load(setup, lanes)
        greeting = lifecycle.warm_up(kind, engines)
    except KowairoError as error:
        return send(0, error)
    except Exception as error:
        return send(
            0, KowairoError(f"the {kind.name} worker cannot start: {_described(error)}: {error}")
        )
    gc.freeze()
    reuse_buffers()
    heap = Heap(_SLACK_MB_A_LANE * lanes)
    gc.enable()
    send(0, greeting)
    executor = ThreadPoolExecutor(lanes)
    while True:
        number, *call = _receive()
        if call:
            unwanted[number] = threading.Event()
            executor.submit(answer, number, *call)
        elif event := unwanted.get(number):  # A number alone cancels that call.
            event.set()


if __name__ == "__main__":
    main()
