"""Explaining why a path that the user can see is out of reach under a systemd unit."""

import os
from pathlib import Path

_MOUNTS = Path("/proc/self/mountinfo")


def obstacle(path: Path, writable_instead: Path | None = None) -> str | None:
    """The part of the unit's sandbox that stands in the way of `path`, with the remedy.

    For a path that is to be written, give a folder to suggest in its place.
    """
    if "INVOCATION_ID" not in os.environ:
        return None
    origin, point, options = _mount(Path(os.path.realpath(path)))
    instead = writable_instead or "the folder of the instance's settings"
    if "/systemd/inaccessible/" in origin:
        return f"the systemd unit hides {point} (ProtectHome=); use a path in {instead}"
    if "/systemd-private-" in origin:
        return f"the systemd unit has a {point} of its own (PrivateTmp=); use a path in {instead}"
    if writable_instead and "ro" in options.split(","):
        return (
            f"the systemd unit may not write there (ProtectSystem=); use a path in {instead}, "
            "or add ReadWritePaths= with systemctl edit"
        )
    return None


def _mount(path: Path) -> tuple[str, str, str]:
    """The origin, mount point and options of the mount that holds `path`."""
    mounts = (line.split()[3:6] for line in _MOUNTS.read_text(errors="replace").splitlines())
    holding = [mount for mount in mounts if path.is_relative_to(mount[1])]
    origin, point, options = max(reversed(holding), key=lambda mount: len(mount[1]))
    return origin, point, options
