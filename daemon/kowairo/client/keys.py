"""CURVE keys: a folder with the daemon's pair, server.key(_secret), and client.key(_secret)."""

import os
from pathlib import Path
from typing import Any

import zmq
from zmq.auth.certs import create_certificates, load_certificate

from kowairo.errors import KowairoError


def create(folder: Path) -> None:
    """Make both pairs, readable by their owner alone. Existing keys are never replaced."""
    if any(folder.glob("*.key*")):
        raise KowairoError(f"{folder} already holds keys; name another folder, or delete them")
    mask = os.umask(0o077)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name in ("server", "client"):
            create_certificates(folder, name)
    except OSError as error:
        raise KowairoError(f"cannot write keys in {folder}: {error.strerror}") from error
    finally:
        os.umask(mask)


def serve(socket: zmq.Socket[Any], folder: Path) -> None:
    socket.curve_publickey, socket.curve_secretkey = _pair(folder / "server.key_secret")
    socket.curve_server = True


def connect(socket: zmq.Socket[Any], folder: Path) -> None:
    socket.curve_publickey, socket.curve_secretkey = _pair(folder / "client.key_secret")
    socket.curve_serverkey = _pair(folder / "server.key")[0]


def _pair(file: Path) -> tuple[bytes, bytes]:
    try:
        public, secret = load_certificate(file)
    except (OSError, ValueError) as error:
        raise KowairoError(
            f"cannot read the key {file}; make keys with: kowairo keys FOLDER"
        ) from error
    if len(public) != 40 or (file.suffix == ".key_secret" and len(secret or b"") != 40):
        raise KowairoError(f"the key {file} is damaged; copy it again")
    return public, secret or b""
