"""The recognition stage: samples to words, and to a listed phrase."""

from typing import TYPE_CHECKING

from kowairo.commands.interpreter import Interpreter
from kowairo.commands.list_files import read_list_files
from kowairo.config import Settings
from kowairo.interfaces import Guidable, RecognitionStream, Recognizer, Samples, load_plugin
from kowairo.pipeline.results import Recognition

if TYPE_CHECKING:
    from kowairo.speakers.enrolled import EnrolledSpeaker


class _Guidance:
    """All that depends on the speaker and the lists. It is replaced whole, never changed."""

    def __init__(self, recognizer: Recognizer, settings: Settings) -> None:
        self.interpreter = Interpreter(read_list_files(settings), settings)
        phrases, words = self.interpreter.phrases, self.interpreter.words
        self.notices = list(self.interpreter.notices)
        self.speaker: EnrolledSpeaker | None = None
        if settings.speaker:
            from kowairo.speakers import enrolled as speaker

            self.speaker = speaker.EnrolledSpeaker(settings.speaker, settings, phrases)
            self.notices += self.speaker.notices
        self.recognizer = recognizer
        if isinstance(recognizer, Guidable):
            self.recognizer, notices = recognizer.guided(settings, phrases, words)
            self.notices += notices


class RecognitionStage:
    """Holds the recogniser and its live stream. `lanes` threads may call it at the same time."""

    notices: list[str]
    """What the user should be told about this set-up."""
    references: list[str]
    """The `spoken` texts that the listed phrases give."""

    def __init__(self, settings: Settings, lanes: int = 1) -> None:
        self._recognizer: Recognizer = load_plugin("recognizers", settings.recognizer)(
            settings, lanes
        )
        self._language = settings.first_language
        self._live: dict[int, tuple[_Guidance, RecognitionStream, int]] = {}
        self.incremental = self._recognizer.incremental
        self.configure(settings)

    def configure(self, settings: Settings) -> None:
        """Read the speaker, phrases and words again. After an error the old ones still hold."""
        guidance = self._guidance = _Guidance(self._recognizer, settings)
        self.notices = guidance.notices
        self.references = [spoken for spoken, _ in guidance.interpreter.references]

    def partial(self, samples: Samples, utterance: int) -> str:
        """The words in an utterance so far. `samples` always begins at its start."""
        guidance = self._guidance
        stream = self._fed(guidance, samples, utterance)
        text = guidance.interpreter.respell(stream.partial(), self._language)
        if self.incremental:
            self._live = {utterance: (guidance, stream, len(samples))}
        return text

    def final(self, samples: Samples, utterance: int | None = None) -> Recognition:
        """The result for a whole utterance, the same whether or not partials came before."""
        guidance = self._guidance
        transcript, speaker = self._fed(guidance, samples, utterance).finish(), guidance.speaker
        evidence = None
        if speaker and transcript.speech and transcript.category is None:
            evidence = speaker.spotter.examine(samples)
        language = transcript.language or self._language
        heard = guidance.interpreter.interpret(transcript, language, evidence)
        return Recognition(
            heard.text,
            heard.reading,
            transcript.confidence,
            phrase=heard.command.phrase if heard.command else None,
            speaker=speaker.name if speaker else None,
            category=(evidence or transcript).category if speaker else None,
            speech=transcript.speech,
            spoken=heard.spoken,
            neutral=speaker.neutral if speaker else None,
        )

    def _fed(
        self, guidance: _Guidance, samples: Samples, utterance: int | None
    ) -> RecognitionStream:
        live = None if utterance is None else self._live.pop(utterance, None)
        # A split can leave an utterance shorter than what its stream has heard.
        if live and live[0] is guidance and live[2] <= len(samples):
            _, stream, fed = live
        else:
            stream, fed = guidance.recognizer.open(), 0
        stream.feed(samples[fed:])
        return stream
