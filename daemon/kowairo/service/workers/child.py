"""The main loop of a worker process: length-prefixed pickles on its standard streams."""

import gc
import os
import pickle
import resource
import struct
import sys
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from kowairo.errors import KowairoError
from kowairo.processes import die_with_parent, private_stdout

LENGTH = struct.Struct("<I")


def framed(message: object) -> bytes:
    data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return LENGTH.pack(len(data)) + data


def _receive() -> Any:
    header = sys.stdin.buffer.read(LENGTH.size)
    if len(header) < LENGTH.size:
        os._exit(0)
    return pickle.loads(sys.stdin.buffer.read(LENGTH.unpack(header)[0]))


def _described(error: Exception) -> str:
    """Where it went wrong. Not the message, which may quote what was said."""
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} at {Path(place.filename).name}:{place.lineno}"


def main() -> None:
    """Build the role that the parent names, then answer its calls."""
    die_with_parent()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a core dump would hold speech
    out, lock = private_stdout(), threading.Lock()

    def send(number: int, result: object) -> None:
        with lock:
            out.write(framed((number, result)))
            out.flush()

    def answer(number: int, method: str, arguments: tuple[Any, ...]) -> None:
        try:
            send(number, getattr(role, method)(*arguments))
        except Exception as error:
            safe = method == "configure" and isinstance(error, KowairoError)
            send(number, error if safe else KowairoError(_described(error)))

    name, setup, lanes = _receive()
    gc.disable()  # loading makes many objects and little garbage
    try:
        from kowairo.service.workers.roles import ROLES

        role = ROLES[name](setup, lanes)
        greeting = role.greet()
    except KowairoError as error:
        return send(0, error)
    except Exception as error:
        return send(
            0, KowairoError(f"the {name} worker cannot start: {_described(error)}: {error}")
        )
    gc.freeze()
    gc.enable()
    send(0, greeting)
    executor = ThreadPoolExecutor(lanes)
    while True:
        executor.submit(answer, *_receive())


if __name__ == "__main__":
    main()
