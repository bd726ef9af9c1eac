"""Binding ZeroMQ sockets safely."""

import contextlib
import errno
import ipaddress
import socket
import stat
from pathlib import Path
from typing import Any

import zmq

from kowairo import paths, sandbox
from kowairo.errors import KowairoError


def is_local(endpoint: str) -> bool:
    """Whether only this machine can reach `endpoint`."""
    transport, _, address = endpoint.partition("://")
    host = address.rpartition(":")[0].strip("[]")
    if transport != "tcp" or host in ("localhost", "lo"):
        return transport in ("ipc", "tcp")
    with contextlib.suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return False


def bind(server: zmq.Socket[Any], endpoint: str, option: str) -> None:
    """Bind, or raise an error that tells the user to choose another `option`.

    A socket in the file system can be opened by the daemon's group, whatever the umask.
    """
    transport, _, address = endpoint.partition("://")
    file = Path(address) if transport == "ipc" and not address.startswith(("@", "*")) else None
    if file and (obstacle := sandbox.obstacle(file, paths.runtime_dir())):
        raise KowairoError(f"cannot listen on {endpoint}: {obstacle}")
    try:
        if file:
            _claim(file)
        server.ipv6 = "[" in endpoint
        server.bind(endpoint.replace("tcp://localhost:", "tcp://127.0.0.1:"))
        if file:
            file.chmod(file.stat().st_mode | stat.S_IRGRP | stat.S_IWGRP)
    except (zmq.ZMQError, OSError) as error:
        if error.errno == errno.EADDRINUSE:
            raise KowairoError(
                f"{endpoint} is in use, perhaps by another kowairo; stop it or change {option}"
            ) from error
        raise KowairoError(f"cannot listen on {endpoint}: {error}; change {option}") from error


def _claim(path: Path) -> None:
    """ZeroMQ deletes whatever is at the path, be it a live socket or somebody's file."""
    with socket.socket(socket.AF_UNIX) as probe:
        if probe.connect_ex(str(path)) == 0:
            raise OSError(errno.EADDRINUSE, "in use")
    if path.exists() and not path.is_socket():
        raise OSError("a file is there")
