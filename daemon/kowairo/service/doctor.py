"""`kowairo doctor`: each check says what it found, and how to mend it."""

import asyncio
import contextlib
import time
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from typing import Literal, cast

import numpy as np

from kowairo.audio.conversion import converted
from kowairo.audio.levels import level_db
from kowairo.audio.segmenter import SHORTEST_WAIT, TAIL
from kowairo.client import Subscriber
from kowairo.config import Settings
from kowairo.errors import KowairoError
from kowairo.interfaces import FRAME, RATE, Block, Samples, load_plugin
from kowairo.pipeline.finals import plan_for
from kowairo.pipeline.runner import Pipeline, results_for
from kowairo.pipeline.stages import WORKERS
from kowairo.processes import cores
from kowairo.service.input.listener import open_source, source_name
from kowairo.service.transport.publisher import Publisher
from kowairo.service.workers.lifecycle import warm_up

_SENTENCES = {"ja": "明日の午後三時に、会議室まで荷物を運んでください。"}
_SENTENCE = "Please bring the boxes to the meeting room at three tomorrow afternoon."
_RELATIVE_COSTS = {"tiny": 0.3, "base": 0.45, "small": 1.0, "turbo": 5.0}
"""Rough estimates of the work for a sentence. Each includes the emotion's half pass of small."""
_MOST_DELAY_S, _MOST_LOAD = 0.3, 0.5  # A machine keeps up if it stays under both.


@dataclass(frozen=True)
class Finding:
    check: str
    verdict: Literal["ok", "warn", "fail"]
    detail: str


def examine(settings: Settings, seconds: float) -> Iterator[Finding]:
    """Listen for `seconds`, and try everything else that the daemon would need."""
    yield from _input(settings, seconds)
    yield _port(settings)
    yield from _engines(settings)


def _input(settings: Settings, seconds: float) -> Iterator[Finding]:
    check, heard = "portaudio", []
    try:
        if source_name(settings) == "mic":
            count = len(load_plugin("sources", "mic").devices())
            yield Finding(check, "ok", f"it lists {count} input devices")
        check, source = "device", open_source(settings)
        blocks = cast(Generator[Block, None, None], source.blocks())
        with contextlib.closing(blocks):
            for samples in converted(blocks, settings.channel or (0 if source.live else None)):
                heard.append(samples)
                if sum(map(len, heard)) >= seconds * RATE:
                    break
    except KowairoError as error:
        yield Finding(check, "fail", str(error))
        return
    yield Finding(check, "ok", f"{settings.device or 'the default input'} delivers audio")
    yield from judge_levels(np.concatenate(heard))


def judge_levels(samples: Samples) -> Iterator[Finding]:
    """The level, clipping and noise floor of a recording in which someone spoke."""
    if len(samples) < FRAME or not samples.any():
        yield Finding(
            "level", "fail", "only zeros; unmute it in alsamixer, or try another --channel"
        )
        return
    levels = list(map(level_db, samples[: len(samples) // FRAME * FRAME].reshape(-1, FRAME)))
    floor, peak = np.percentile(levels, [10, 98])
    clipped = float(np.mean(np.abs(samples) > 0.98))
    faint = "if someone spoke, raise the capture gain in alsamixer or move closer"
    noisy = "move away from fans and motors, speak closer, or use a microphone array"
    yield _judged("level", f"peaks at {peak:.0f} dB", peak < -45, faint)
    yield _judged("clipping", f"{clipped:.2%} of samples", clipped > 1e-3, "lower the capture gain")
    yield _judged("noise floor", f"{floor:.0f} dB", floor > -50 and peak - floor < 20, noisy)


def _judged(check: str, found: str, bad: bool, remedy: str) -> Finding:
    return Finding(check, "warn", f"{found}; {remedy}") if bad else Finding(check, "ok", found)


def _port(settings: Settings) -> Finding:
    async def try_binding() -> None:
        Publisher(settings.endpoint, settings.keys).close()

    try:
        asyncio.run(try_binding())
    except KowairoError as error:
        with (
            contextlib.suppress(TimeoutError, KowairoError),
            Subscriber(settings.endpoint, "status", settings.keys) as subscriber,
        ):
            subscriber.receive(timeout=1.5)
            return Finding("port", "warn", f"a daemon runs on {settings.endpoint}; stop it first")
        return Finding("port", "fail", str(error))
    return Finding("port", "ok", f"{settings.endpoint} is free")


def _engines(settings: Settings) -> Iterator[Finding]:
    try:
        pipeline = Pipeline(settings, fetch=False)
        greetings = [warm_up(kind, pipeline.engines(kind))[0] for kind in WORKERS]
    except KowairoError as error:
        yield Finding("models", "fail", str(error))
        return
    notices = [notice for greeting in greetings for notice in greeting.notices]
    loaded = f"{settings.recognizer} and {settings.model} load"
    yield _judged("models", loaded, bool(notices), "; ".join(notices))

    language = settings.first_language if settings.first_language in _SENTENCES else "en"
    voice = load_plugin("synthesizers", "openjtalk" if language == "ja" else "espeak")(language)
    speech = voice.synthesize(_SENTENCES.get(language, _SENTENCE)) * np.float32(0.5)
    began = time.monotonic()
    pipeline.run(results_for(speech), plan_for(settings).finals, insist=True)
    delay = time.monotonic() - began
    load = delay / (len(speech) / RATE)
    yield judge_speed(delay, load, settings, cores())
    if settings.recognizer == "whisper" and settings.whisper_model in _RELATIVE_COSTS:
        yield largest_size(delay, load, settings)


def _lateness(delay: float, settings: Settings) -> float:
    """How much of the analysis is left when the end-of-speech wait is over."""
    wait = (settings.silence_ms or 0) / 1000 or SHORTEST_WAIT * FRAME / RATE
    return max(0.0, delay - (wait - TAIL * FRAME / RATE if settings.speculate else 0))


def largest_size(delay: float, load: float, settings: Settings) -> Finding:
    """The largest Whisper that should keep up, judged from the one that was timed."""
    own = _RELATIVE_COSTS[settings.whisper_model]
    for size, cost in reversed(_RELATIVE_COSTS.items()):
        if (
            _lateness(delay * cost / own, settings) < _MOST_DELAY_S
            and load * cost / own < _MOST_LOAD
        ):
            how = "keeps" if cost == own else "should keep"
            return Finding("size", "ok", f'the largest that {how} up is whisper_model = "{size}"')
    return Finding("size", "warn", "no size of Whisper is likely to keep up on this machine")


def judge_speed(delay: float, load: float, settings: Settings, count: int) -> Finding:
    """`delay` is the seconds from a sentence to its results; `load` is the cores it keeps busy."""
    late = _lateness(delay, settings)
    found = f"results about {1000 * late:.0f} ms after speech.end, {load:.2f} cores while talking"
    if late < _MOST_DELAY_S and load < _MOST_LOAD:
        return Finding("speed", "ok", found)
    threads = min(4, max(1, count - 1))
    whisper = settings.recognizer == "whisper"
    remedies = [f"threads = {threads}"] if whisper and threads > settings.threads else []
    if whisper and settings.whisper_model != "tiny" and (late > 1 or not remedies):
        remedies.append('preset = "board"')
    if not remedies:
        remedies = ['preset = "vosk"' if whisper else "partials = false"]
    return Finding(
        "speed", "fail" if load > count else "warn", f"{found}; set {' and '.join(remedies)}"
    )
