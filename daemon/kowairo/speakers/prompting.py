"""A speaker at the microphone: prompt, listen, accept or ask again."""

from collections.abc import Iterable, Iterator
from typing import Any

from kowairo.audio.utterances import Cutter, Utterance
from kowairo.config import Settings
from kowairo.errors import KowairoError
from kowairo.interfaces import RATE, Samples, load_plugin
from kowairo.speakers.enrolment import Enrolment
from kowairo.speakers.prompts import SCRIPT
from kowairo.speakers.recordings import Rejected, inspect

_PATIENCE_S = 15
_ATTEMPTS = 3
_RESUME = "run the same command again to go on from here"


def prompt_speaker(
    enrolment: Enrolment, audio: Iterable[Samples], settings: Settings, count: int
) -> Iterator[dict[str, Any]]:
    """Go through the script up to the next multiple of `count`, yielding what to tell them."""
    utterances = _utterances(audio, settings)
    last = (enrolment.prompts // count + 1) * count
    for position in range(enrolment.prompts, last):
        prompt, silences = SCRIPT[position % len(SCRIPT)], 0
        enrolment.prompts = position + 1
        for _ in range(_ATTEMPTS):
            yield {"type": "prompt", "number": position % count + 1, "of": count, **vars(prompt)}
            try:
                if (utterance := next(utterances)) is None:
                    silences += 1
                    raise Rejected("it is silent; check the microphone with kowairo doctor")
                recording = inspect(enrolment.unadapted, utterance, prompt.text, prompt.category)
            except Rejected as reason:
                yield {"type": "rejected", "reason": str(reason)}
                continue
            # The last take is not drafted: a resumed sitting needs one to check the profile on.
            (enrolment.keep if position + 1 < last else enrolment.recordings.append)(recording)
            yield {"type": "accepted"}
            break
        else:
            if silences == _ATTEMPTS:
                raise KowairoError(f"nobody was heard; check the microphone, and {_RESUME}")
            yield {"type": "skipped"}


def _utterances(audio: Iterable[Samples], settings: Settings) -> Iterator[Utterance | None]:
    """Each utterance, and None for each long wait."""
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
    raise KowairoError(f"the input ended before the last sentence; {_RESUME}")
