"""Kowairo tells a robot what a person said and how they sounded.

`Analyzer` analyses arrays and files; `kowairo.client` listens to a daemon.
"""

from typing import TYPE_CHECKING, Any

from kowairo.errors import KowairoError

if TYPE_CHECKING:
    from kowairo.pipeline.analyzer import Analyzer

__all__ = ["Analyzer", "KowairoError"]


def __getattr__(name: str) -> Any:
    """Import the engines only for a program that asks for them."""
    if name != "Analyzer":
        raise AttributeError(name)
    from kowairo.pipeline.analyzer import Analyzer

    return Analyzer
