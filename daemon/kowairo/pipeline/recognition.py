"""The recognition stage: samples to words."""

from kowairo.config import Settings
from kowairo.interfaces import (
    Reader,
    RecognitionStream,
    Recognizer,
    Samples,
    load_plugin,
    plugins,
)
from kowairo.pipeline.results import Recognition


class RecognitionStage:
    """Holds the recogniser and its live stream. `lanes` threads may call it at the same time."""

    def __init__(self, settings: Settings, lanes: int = 1) -> None:
        self._recognizer: Recognizer = load_plugin("recognizers", settings.recognizer)(
            settings, lanes
        )
        self._reader: Reader | None = None
        if settings.language in plugins("readers"):
            self._reader = load_plugin("readers", settings.language)()
        self._live: dict[int, tuple[RecognitionStream, int]] = {}
        self.incremental = self._recognizer.incremental
        self.notices: list[str] = []
        """What the user should be told about this set-up."""

    def partial(self, samples: Samples, utterance: int) -> str:
        """The words in an utterance so far. `samples` always begins at its start."""
        stream = self._fed(samples, utterance)
        text = stream.partial()
        if self.incremental:
            self._live = {utterance: (stream, len(samples))}
        return text

    def final(self, samples: Samples, utterance: int | None = None) -> Recognition:
        """The result for a whole utterance, the same whether or not partials came before."""
        transcript = self._fed(samples, utterance).finish()
        reading = self._reader.reading(transcript.text) if self._reader else None
        return Recognition(
            transcript.text,
            reading,
            transcript.confidence,
            speech=transcript.speech,
            spoken=transcript.text,
        )

    def _fed(self, samples: Samples, utterance: int | None) -> RecognitionStream:
        live = None if utterance is None else self._live.pop(utterance, None)
        # A split can leave an utterance shorter than what its stream has heard.
        stream, fed = live if live and live[1] <= len(samples) else (self._recognizer.open(), 0)
        stream.feed(samples[fed:])
        return stream
