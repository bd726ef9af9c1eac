"""The former name of `beam`."""

from kowairo_plugins.whisper.beam import Attempt, decode

__all__ = ["Attempt", "decode"]
