"""Checking what plugins return, before any of it leaves the worker."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from kowairo.errors import PluginError
from kowairo.interfaces import Transcript


def checked_transcript(transcript: object) -> Transcript:
    """`transcript` with plain Python values, which every subscriber can be sent."""
    if not isinstance(transcript, Transcript):
        raise PluginError(f"finish() must return a Transcript, not {type(transcript).__name__}")
    category, language, finished = transcript.category, transcript.language, transcript.finished
    return replace(
        transcript,
        text=checked_text(transcript.text, "a transcript's text"),
        confidence=_probability(transcript.confidence, "a transcript's confidence"),
        speech=bool(transcript.speech),
        category=None if category is None else checked_text(category, "a transcript's category"),
        language=None if language is None else checked_text(language, "a transcript's language"),
        finished=None if finished is None else _probability(finished, "a transcript's finished"),
    )


def checked_text(text: object, what: str) -> str:
    """`text` as a plain string that can be encoded."""
    if not isinstance(text, str):
        raise PluginError(f"{what} must be a str, not {type(text).__name__}")
    return text.encode(errors="replace").decode()


def check_finite(values: Any, plugin: str) -> None:
    """Raise unless every one of `values` is a finite number."""
    if not np.isfinite(values).all():
        raise PluginError(f"the {plugin} must give finite numbers")


def _probability(value: Any, what: str) -> float:
    try:
        number = float(value)
    except (TypeError, ValueError):
        number = math.nan
    if math.isnan(number):
        raise PluginError(f"{what} must be a number from 0 to 1")
    return min(1.0, max(0.0, number))
