"""Reading a manifest's recordings of one speaker, to enrol or adapt from."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from kowairo.audio.conversion import read_audio
from kowairo.audio.utterances import LONGEST_WHOLE_S, Utterance, whole_utterance
from kowairo.config import Settings
from kowairo.errors import KowairoError
from kowairo.hmm.adaptation import THREADS
from kowairo.hmm.spotter import Spotter
from kowairo.interfaces import RATE, load_plugin
from kowairo.language.scripts import written_language
from kowairo.speakers.enrolment import LONGEST_S
from kowairo.speakers.prompting import heard_utterances
from kowairo.speakers.recordings import Recording, Rejected, accept, inspect
from kowairo.text import printable
from kowairo.training.corpora.manifest import Clip

log = logging.getLogger(__name__)


def own_clips(clips: Sequence[Clip], name: str) -> list[Clip]:
    """The clips of the speaker `name`, or all if they are of one speaker."""
    speakers = sorted({clip.speaker for clip in clips})
    own = [clip for clip in clips if len(speakers) == 1 or clip.speaker.lower() == name.lower()]
    if not own:
        raise KowairoError(
            f"the manifest has no speaker {name!r}; "
            f"enroll one of its own: {printable(', '.join(speakers[:10]))}"
        )
    return own


def is_read_japanese(clip: Clip, settings: Settings) -> bool:
    """Whether a clip is Japanese of known text, so that the HMMs can be adapted from it."""
    language = clip.language or written_language(clip.text, settings.languages)
    return bool(clip.text) and language == "ja"


def free_speech(clips: Sequence[Clip], settings: Settings) -> list[Recording]:
    """Every usable utterance in clips of any language, cut as the daemon would."""
    found, seconds = [], 0.0
    for clip in clips:
        try:
            samples = read_audio(clip.path, settings.channel, LONGEST_S)
        except KowairoError as error:
            log.warning("left out: %s", printable(str(error)))
            continue
        _check_length(seconds := seconds + len(samples) / RATE)
        own, reason = [], "it has no speech"
        for utterance in filter(None, heard_utterances([samples], settings.replace(gate=False))):
            try:
                own.append(accept(utterance, clip.emotion))
            except Rejected as rejection:
                reason = str(rejection)
        if not own:
            log.warning("%s", printable(f"not enrolling from {clip.path}: {reason}"))
        found += own
    return found


def _check_length(seconds: float) -> None:
    if seconds > LONGEST_S:
        raise KowairoError(
            f"one speaker's recordings last over {LONGEST_S // 60} minutes; list fewer "
            "(enroll --extend can add the rest)"
        )


@contextmanager
def utterances(
    clips: Sequence[Clip], settings: Settings
) -> Iterator[Iterator[tuple[Clip, Utterance]]]:
    """The clips that can be read, cut as the daemon would by a thread that starts at once."""
    detector, seconds = load_plugin("detectors", settings.detector)(), 0.0

    def cut(clip: Clip) -> tuple[Clip, Utterance] | None:
        nonlocal seconds
        _check_length(seconds)
        try:
            samples = read_audio(clip.path, settings.channel, LONGEST_WHOLE_S)
        except KowairoError as error:
            log.warning("left out: %s", printable(str(error)))
            return None
        seconds += len(samples) / RATE
        return clip, whole_utterance(samples, detector, settings)

    pool = ThreadPoolExecutor(1)
    try:
        yield filter(None, pool.map(cut, clips))
    finally:
        pool.shutdown(cancel_futures=True)


def recordings(cut: Iterable[tuple[Clip, Utterance]], unadapted: Spotter) -> list[Recording | None]:
    """A recording for each clip, or None with the reason logged if it is unfit to adapt from."""

    def recording(pair: tuple[Clip, Utterance]) -> Recording | None:
        clip, utterance = pair
        try:
            return inspect(unadapted, utterance, clip.text, clip.emotion)
        except Rejected as reason:
            log.warning("%s", printable(f"not adapting from {clip.path}: {reason}"))
            return None

    with ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(recording, cut))
