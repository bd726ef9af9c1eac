"""A speaker at the microphone: prompt, listen, accept or ask again."""

from collections.abc import Iterable, Iterator
from typing import Any

from kowairo.audio.utterances import Cutter, Utterance
from kowairo.config import Settings
from kowairo.errors import KowairoError
from kowairo.interfaces import RATE, Samples, load_plugin
from kowairo.speakers.enrolment import ENOUGH_S, Enrolment
from kowairo.speakers.prompts import CALM, SCRIPT
from kowairo.speakers.recordings import Rejected, accept, inspect

_PATIENCE_S = 15
_ATTEMPTS = 3
_RESUME = "run the same command again to go on from here"


def prompt_speaker(
    enrolment: Enrolment, audio: Iterable[Samples], settings: Settings, count: int
) -> Iterator[dict[str, Any]]:
    """Go through the script up to the next multiple of `count`, yielding what to tell them."""
    assert enrolment.unadapted
    utterances = heard_utterances(audio, settings)
    last = (enrolment.prompts // count + 1) * count
    for position in range(enrolment.prompts, last):
        prompt, silences = SCRIPT[position % len(SCRIPT)], 0
        enrolment.prompts = position + 1
        for _ in range(_ATTEMPTS):
            yield {"type": "prompt", "number": position % count + 1, "of": count, **vars(prompt)}
            try:
                silences += (utterance := next(utterances)) is None
                heard = _heard(utterance)
                recording = inspect(enrolment.unadapted, heard, prompt.text, prompt.category)
            except StopIteration:
                raise KowairoError(f"the input ended before the last sentence; {_RESUME}") from None
            except Rejected as reason:
                yield {"type": "rejected", "reason": str(reason)}
                continue
            # The last one is not drafted, so that a resumed enrolment has one to be checked on.
            (enrolment.keep if position + 1 < last else enrolment.recordings.append)(recording)
            yield {"type": "accepted"}
            break
        else:
            if silences == _ATTEMPTS:
                raise KowairoError(f"nobody was heard; check the microphone, and {_RESUME}")
            yield {"type": "skipped"}


def prompt_free_speech(
    enrolment: Enrolment, audio: Iterable[Samples], settings: Settings
) -> Iterator[dict[str, Any]]:
    """Listen to any speech until there is enough or the input ends, yielding what to say."""
    yield {"type": "talk", "seconds": ENOUGH_S}
    seconds, failures = 0.0, 0
    for utterance in heard_utterances(audio, settings):
        try:
            enrolment.recordings.append(recording := accept(_heard(utterance), CALM))
        except Rejected as reason:
            yield {"type": "rejected", "reason": str(reason)}
            if (failures := failures + (utterance is None)) == _ATTEMPTS:
                raise KowairoError("nobody was heard; check the microphone") from None
            continue
        seconds, failures = seconds + recording.seconds, 0
        yield {"type": "progress", "seconds": round(seconds, 1), "of": ENOUGH_S}
        if seconds >= ENOUGH_S:
            return


def heard_utterances(audio: Iterable[Samples], settings: Settings) -> Iterator[Utterance | None]:
    """Each utterance in a stream, and None for each long wait."""
    cutter = Cutter(load_plugin("detectors", settings.detector)(), settings)
    since = 0
    for samples in audio:
        for cut in cutter.push(samples):
            if isinstance(cut, Utterance):
                since = cutter.length
                yield cut
        if cutter.length - since > _PATIENCE_S * RATE and cutter.heard() is None:
            since = cutter.length
            yield None
    yield from (cut for cut in cutter.finish() if isinstance(cut, Utterance))


def _heard(utterance: Utterance | None) -> Utterance:
    if utterance is None:
        raise Rejected("it is silent; check the microphone with kowairo doctor")
    return utterance
