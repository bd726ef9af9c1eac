"""What plugins implement, and how the core finds them.

Each kind of plugin is an entry-point group, `kowairo.<kind>`. Audio is mono float32 in -1..1
at `RATE` unless a docstring says otherwise.
"""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any, ClassVar, Literal, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from kowairo.config import Settings
from kowairo.errors import KowairoError

RATE = 16_000
FRAME = 512
"""Samples that a voice detector judges at a time (32 ms)."""

Samples = NDArray[np.float32]
Kind = Literal[
    "sources",
    "detectors",
    "recognizers",
    "readers",
    "synthesizers",
    "embedders",
    "voiceprinters",
    "models",
]


@dataclass(frozen=True)
class Block:
    """A piece of input, as the source delivers it."""

    samples: Samples
    """Shape (frames, channels), at `rate`."""
    rate: int
    captured: float | None = None
    """`time.monotonic()` at its first sample. Only live sources know it."""
    lost: bool = False
    """Input overflowed just before this block."""


class Source(Protocol):
    """Audio input. `settings.input` names what to read."""

    live: bool
    """True if it cannot wait. The daemon then sheds work, and opens it again if it fails."""

    def __init__(self, settings: Settings) -> None: ...

    def blocks(self) -> Iterator[Block]:
        """Block until there is audio, and raise KowairoError if there can be none."""


class Detector(Protocol):
    """Voice activity detection over one stream."""

    def probabilities(self, frames: Samples) -> Samples:
        """For the stream's next frames, shape (n, FRAME), the n probabilities of speech."""

    def reset(self) -> None:
        """Begin another stream."""


class Constraint(Protocol):
    """A set of texts, as a deterministic automaton over their characters.

    The texts are in lower case, with no spaces and no punctuation but decimal points.
    """

    @property
    def start(self) -> Hashable:
        """The state before the first character."""

    def edges(self, state: Any) -> Mapping[str, Hashable]:
        """Each character that may come next, with the state that it leads to."""

    def accepts(self, state: Any) -> bool:
        """Whether a text may end in this state."""


@dataclass(frozen=True)
class Hypothesis:
    """A text that a decoder found."""

    text: str
    score: float
    """The log probability that it is the whole utterance."""


class Decoder(Protocol):
    """An utterance that is still encoded, so that the recogniser can be asked about it again."""

    def score(self, texts: Sequence[str], language: str) -> Sequence[float]:
        """The log probability that each text is the whole utterance."""

    def reread(self, language: str, hint: str, draft: str) -> str:
        """The transcript if `hint`'s words are expected. `draft` is a guess at it."""

    def search(
        self, constraint: Constraint, language: str, heard: str, drafts: Sequence[str], hint: str
    ) -> Sequence[Hypothesis]:
        """The transcript `heard`, the `drafts`, and any allowed texts that score about as well."""

    def token_scores(
        self, texts: Sequence[str], language: str, hint: str = ""
    ) -> Sequence[Sequence[float]]:
        """The log probability of each text's tokens and end, if `hint`'s words are expected."""

    def frames(self, block: int) -> Samples | None:
        """The output of one of Whisper small's encoder blocks, or None for another model."""


@dataclass(frozen=True)
class Transcript:
    """What a recogniser heard in one utterance."""

    text: str
    confidence: float
    """From 0 to 1."""
    speech: bool = True
    """False if the recogniser can tell that this was no speech at all."""
    score: Callable[[Sequence[str]], Sequence[float]] | None = None
    """If the recogniser can tell: the log probability that each text is the whole utterance."""
    category: str | None = None
    """From a recogniser that uses the speaker's profile: the category that fitted best."""
    language: str | None = None
    """From a recogniser that chooses the language: the one that it heard."""
    finished: float | None = None
    """If it can tell: the probability that the speaker's turn is over."""
    decoder: Decoder | None = None
    """If it can decode the utterance again, under a constraint or in another language."""


class RecognitionStream(Protocol):
    """One utterance on its way through a recogniser."""

    def feed(self, samples: Samples) -> None:
        """Take the next samples. Results must not depend on how the audio was divided."""

    def partial(self) -> str:
        """The best guess so far."""

    def finish(self) -> Transcript:
        """The result. The stream is not used again."""


class BufferedStream:
    """The stream of a recogniser that takes all the samples at once."""

    def __init__(
        self, transcribe: Callable[[Samples], Transcript], glance: Callable[[Samples], str]
    ) -> None:
        self._transcribe, self._glance = transcribe, glance
        self._pieces: list[Samples] = []

    def feed(self, samples: Samples) -> None:
        self._pieces.append(samples)

    def partial(self) -> str:
        return self._glance(np.concatenate(self._pieces))

    def finish(self) -> Transcript:
        return self._transcribe(np.concatenate(self._pieces))


class Recognizer(Protocol):
    """Speech recognition. Its streams may run in different threads at the same time.

    `settings.language` is a single language, unless the class sets `multilingual = True`.
    """

    incremental: bool
    """True if it works as it is fed, so that `partial` and `finish` cost little."""

    def __init__(self, settings: Settings, lanes: int = 1) -> None:
        """Load the model, for up to `lanes` streams at a time."""

    def open(self) -> RecognitionStream: ...


@dataclass(frozen=True)
class Entry:
    """A line of a phrase list or a word list."""

    text: str
    spoken: str
    """The user's reading of it, or else the text again."""


@runtime_checkable
class Guidable(Protocol):
    """Optional for a recogniser: it can make use of the lists or of `settings.speaker`."""

    def guided(
        self, settings: Settings, phrases: Sequence[Entry], words: Sequence[Entry]
    ) -> tuple[Recognizer, list[str]]:
        """A recogniser that shares this one's model, and what the user should be told."""


class Reader(Protocol):
    """How a language's text is pronounced. Its entry point is named after the language."""

    def reading(self, text: str) -> str:
        """The text spelled by sound, without punctuation: katakana for Japanese."""

    def words(self, text: str) -> list[tuple[str, str]]:
        """Its words, each with its reading. Punctuation has an empty one."""

    def phones(self, text: str) -> list[str]:
        """Its phones, with "pau" where punctuation suggests a pause."""


class Synthesizer(Protocol):
    """A voice that reads the reference."""

    def __init__(self, language: str, voice: str | None = None) -> None: ...

    def synthesize(self, text: str, speed: float = 1.0) -> Samples:
        """The same samples for the same text every time; none if it has nothing to say."""


class Embedder(Protocol):
    """A neural description of speech.

    It gets samples at the emotion model's level, unless the class sets `shares_encoder = True`.
    """

    def __init__(self, settings: Settings) -> None: ...

    def embed(self, samples: Samples) -> Samples:
        """Shape (frames, dimensions)."""


class VoicePrinter(Protocol):
    """A description of a voice that follows the person, and not their words or mood.

    Several threads may call it at the same time.
    """

    version: ClassVar[str]
    """It must change whenever the prints do, since stored ones can then no longer be compared."""
    calibration: tuple[float, ...]
    """For two sentences on one microphone: the mean cosine if one person said both, the mean
    if two people did, and the standard deviation about those means. Two values for noise may
    follow, which `kowairo.speakers.prints.Calibration` describes."""

    def __init__(self, settings: Settings) -> None: ...

    def voice_prints(self, samples: Samples, spans: Sequence[tuple[int, int]]) -> Samples:
        """A row for each half-open range of samples. Rows are compared by their cosine."""


@cache
def plugins(kind: Kind) -> dict[str, EntryPoint]:
    """The installed plugins of one kind, by name, not yet imported."""
    return {point.name: point for point in entry_points(group=f"kowairo.{kind}")}


def load_plugin(kind: Kind, name: str) -> Any:
    """Import the class (or, for models, the recipe) that is registered under `name`."""
    found = plugins(kind)
    if name not in found:
        raise KowairoError(f"unknown {kind[:-1]} {name!r}; choose from {', '.join(sorted(found))}")
    return found[name].load()
