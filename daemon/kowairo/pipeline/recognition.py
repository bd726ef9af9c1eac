"""The engines of the recogniser's worker. They are together because they share one encoder pass."""

from typing import TYPE_CHECKING

from kowairo.audio.utterances import Utterance
from kowairo.commands.interpreter import Interpreter
from kowairo.config import Settings
from kowairo.emotion.embedding import EmbeddingExtractor
from kowairo.interfaces import Guidable, RecognitionStream, Recognizer, load_plugin
from kowairo.pipeline.checks import checked_text, checked_transcript
from kowairo.pipeline.results import Greeting, Recognition
from kowairo.pipeline.stage import Setup
from kowairo.speakers.enrolled import EnrolledSpeakers
from kowairo.speakers.results import VoiceSample
from kowairo.speakers.voiceprints import VoiceAnalyzer

if TYPE_CHECKING:
    from kowairo.commands.keywords import KeywordSpotter


class Guidance:
    """All that depends on the profiles and the lists. It is replaced whole, never changed."""

    def __init__(self, recognizer: Recognizer, setup: Setup) -> None:
        settings = setup.settings
        self.interpreter = Interpreter(setup.lists, settings)
        phrases, words = self.interpreter.phrases, self.interpreter.words
        self.speakers = EnrolledSpeakers(settings, [entry.spoken for entry in phrases])
        self.voices = VoiceAnalyzer(settings)
        self.notices = [*self.interpreter.notices, *self.speakers.notices]
        self.recognizer = recognizer
        if isinstance(recognizer, Guidable):
            self.recognizer, notices = recognizer.guided(_for(recognizer, settings), phrases, words)
            self.notices += notices
        self.keywords: KeywordSpotter | None = None
        if setup.lists.keywords:
            from kowairo.commands import keywords

            self.keywords = keywords.KeywordSpotter(setup.lists.keywords, settings, recognizer)
            self.notices += self.keywords.notices


class RecognitionEngines:
    """`lanes` threads may call these at the same time."""

    def __init__(self, setup: Setup, lanes: int = 1) -> None:
        settings = setup.settings
        plugin = load_plugin("recognizers", settings.recognizer)
        self._recognizer: Recognizer = plugin(_for(plugin, settings), lanes)
        self._language = settings.first_language
        self._live: dict[float, tuple[Guidance, RecognitionStream, int]] = {}
        self.embeddings = EmbeddingExtractor(settings)
        self.guidance = Guidance(self._recognizer, setup)

    def greeting(self) -> Greeting:
        guidance, incremental = self.guidance, bool(self._recognizer.incremental)
        references = guidance.interpreter.references
        return Greeting(guidance.notices, incremental, references, guidance.speakers.known)

    def configure(self, setup: Setup) -> Greeting:
        """Take other profiles or lists. After an error the old ones still hold."""
        self.guidance = Guidance(self._recognizer, setup)
        return self.greeting()

    def partial(self, utterance: Utterance) -> str:
        """The words in an open utterance so far."""
        guidance = self.guidance
        stream = self._fed(guidance, utterance)
        text = checked_text(stream.partial(), "what partial() returns")
        if self._recognizer.incremental:
            self._live = {utterance.start: (guidance, stream, len(utterance.samples))}
        return guidance.interpreter.respell(text, self._language)

    def final(self, utterance: Utterance, voice: VoiceSample | None) -> Recognition:
        """The result for a whole utterance, the same whether or not partials came before."""
        guidance = self.guidance
        transcript = checked_transcript(self._fed(guidance, utterance).finish())
        language, evidence = transcript.language or self._language, None
        if voice and transcript.speech and transcript.category is None and language == "ja":
            evidence = guidance.speakers.evidence(utterance.samples, voice)
        return Recognition(
            guidance.interpreter.interpret(transcript, language, evidence),
            transcript.confidence,
            transcript.speech,
            (evidence or transcript).category if guidance.speakers.known else None,
            transcript.finished,
        )

    def _fed(self, guidance: Guidance, utterance: Utterance) -> RecognitionStream:
        live = self._live.pop(utterance.start, None)
        # A split can leave an utterance shorter than what its stream has heard.
        if live and live[0] is guidance and live[2] <= len(utterance.samples):
            _, stream, fed = live
        else:
            stream, fed = guidance.recognizer.open(), 0
        stream.feed(utterance.samples[fed:])
        return stream


def _for(recognizer: object, settings: Settings) -> Settings:
    """The settings as a recogniser sees them: one that cannot choose gets the first language."""
    if getattr(recognizer, "multilingual", False):
        return settings
    return settings.replace(language=settings.first_language)
