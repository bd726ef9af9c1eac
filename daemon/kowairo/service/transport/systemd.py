"""The sd_notify protocol."""

import contextlib
import os
import socket


def notify(*lines: str) -> None:
    """Tell systemd, if it is listening. This never blocks or fails."""
    if address := os.environ.get("NOTIFY_SOCKET"):
        if address.startswith("@"):
            address = "\0" + address[1:]
        with contextlib.suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as out:
            out.setblocking(False)
            out.sendto("\n".join(lines).encode(), address)
