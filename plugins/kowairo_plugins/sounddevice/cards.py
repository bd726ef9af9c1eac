"""Why a sound card is not listed. PortAudio leaves out every card that it cannot open."""

import os
import re
from pathlib import Path

from kowairo_plugins.sounddevice.inputs import plain

_SERVERS = ("pipewire", "pulseaudio")


def obstacles(name: str = "", root: Path = Path("/")) -> list[str]:
    """A message for each capture device with `name` in its name that is busy or forbidden."""
    listed = _read(root / "proc/asound/cards")
    messages = []
    for number, card in re.findall(r"(?m)^ *(\d+) \[.*?\]: .*? - (.*)$", listed):
        for folder in sorted(root.glob(f"proc/asound/card{number}/pcm*c")):
            device = folder.name.removeprefix("pcm").removesuffix("c")
            stream = "".join(re.findall(r"(?m)^name: (.*)$", _read(folder / "info")))
            title = f"{card}: {stream or '-'} (hw:{number},{device})"  # as PortAudio names it
            obstacle = _obstacle(folder, root / f"dev/snd/pcmC{number}D{device}c", root)
            if obstacle and plain(name) in plain(title):
                messages.append(f"{title!r} {obstacle}")
    return messages


def _obstacle(folder: Path, node: Path, root: Path) -> str | None:
    owners = [re.search(r"owner_pid *: (\d+)", _read(file)) for file in folder.glob("sub*/status")]
    if owners and all(owners) and (owner := owners[0]):
        command = _read(root / f"proc/{owner[1]}/cmdline")
        if server := next((server for server in _SERVERS if server in command), None):
            return f"is held by {server}; run kowairo as that server's user (the user unit)"
        if __package__ in command:
            return "is held by another kowairo; stop it, as with: systemctl stop 'kowairo@*'"
        return (
            f"is held by process {owner[1]}; stop that, or if it is a sound server, "
            "run kowairo as its user (the user unit)"
        )
    if not os.access(node, os.R_OK | os.W_OK):
        return f"is there, but {node} may not be opened; join the group audio, or pass it in"
    return None


def _read(file: Path) -> str:
    try:
        return file.read_text(errors="replace")
    except OSError:
        return ""
