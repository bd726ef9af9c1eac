"""Recognition with Whisper, at a cost that follows the length of the speech."""

from contextlib import nullcontext
from functools import partial
from threading import Lock

from kowairo.cancellation import cancelled_by
from kowairo.config import Settings
from kowairo.errors import KowairoError
from kowairo.interfaces import RATE, BufferedStream, Samples, Transcript, plugins
from kowairo.models import store
from kowairo_plugins.whisper import turn_head
from kowairo_plugins.whisper.accounts import Account, joined
from kowairo_plugins.whisper.confidence import signs
from kowairo_plugins.whisper.encoder import early_encoder
from kowairo_plugins.whisper.keyword_ear import WhisperEar
from kowairo_plugins.whisper.memo import AudioMemo
from kowairo_plugins.whisper.model import WhisperNetwork
from kowairo_plugins.whisper.passages import Passage
from kowairo_plugins.whisper.pieces import pieces
from kowairo_plugins.whisper.rescoring import EncodedSpeech
from kowairo_plugins.whisper.transcriber import Drafts, Transcriber

_REMEMBERED_S = 60
_OPENING = RATE // 2  # An utterance's drafts are found again by this many of its first samples.


class Whisper:
    """Whisper of any size. A result depends on the audio alone, whatever was heard before."""

    incremental = False
    multilingual = True

    def __init__(self, settings: Settings, lanes: int = 1) -> None:
        name = f"whisper-{settings.whisper_model}"
        folder = store.locate(name if name in plugins("models") else settings.whisper_model)
        self.model = WhisperNetwork(folder, settings.threads, lanes)
        for language in settings.languages:
            if language not in self.model.tokens.table.languages:
                raise KowairoError(
                    f"Whisper does not know the language {language!r}; "
                    "use a two-letter code such as ja or en"
                )
            self.model.vocabulary(language)
        self._languages, self._first = settings.languages, settings.first_language
        self._settings = settings
        self._transcriber = Transcriber(self.model, settings.languages)
        self._heard: AudioMemo[tuple[Lock, dict[str, list[Passage]]]] = AudioMemo(_REMEMBERED_S)
        self._drafts: AudioMemo[Drafts] = AudioMemo(8)

    def open(self) -> BufferedStream:
        return BufferedStream(self.transcribe, self.glance)

    def glance(self, samples: Samples) -> str:
        """A quick guess at an unfinished utterance. It becomes the draft of the next result."""
        passages, _ = self._passages(samples, finished=False)
        account = Account(passages, self.model.size)
        return joined([one for one in account.written if one.attempt.ended and account.speech])

    def transcribe(self, samples: Samples) -> Transcript:
        """Recognise one whole utterance."""
        passages, speech = self._passages(samples, finished=True)
        account = Account(passages, self.model.size)
        if not account.written:
            return Transcript("", 0.0, language=account.language)
        finished = turn_head.finished(speech, account.written[-1])
        if len(speech.samples) < len(samples):
            speech = EncodedSpeech(self.model, samples, remember=False)
        return Transcript(
            joined(account.written),
            account.confidence,
            speech=account.speech,
            score=partial(speech.score, language=account.language),
            language=account.language,
            finished=finished,
            decoder=speech,
        )

    def keyword_ear(self) -> WhisperEar:
        """A listener for keywords that shares this model."""
        return WhisperEar(self.model, early_encoder(self._settings), self._languages)

    def turn_features(self, samples: Samples) -> tuple[str, str, Samples | None]:
        """For training: the text, its language, and the input of the end-of-turn head."""
        passages, speech = self._passages(samples, finished=True)
        account = Account(passages, self.model.size)
        features = turn_head.turn_features(speech, account.written[-1]) if account.written else None
        return joined(account.written), account.language, features

    def confidence_signs(self, samples: Samples) -> tuple[str, dict[str, float] | None]:
        """For training: the text, and what its confidence is read from if it is one passage."""
        passages, _ = self._passages(samples, finished=True)
        plain = len(passages) == 1 and passages[0].listed and passages[0].attempt.ended
        return joined(passages), signs(passages[0]) if plain else None

    def _passages(self, samples: Samples, finished: bool) -> tuple[list[Passage], EncodedSpeech]:
        """What was said, and the last piece. A doubtful piece is in the language before it."""
        drafts = self._drafts.get(samples[:_OPENING], dict)
        passages: list[Passage] = []
        preferred, parts = self._first, pieces(samples)
        for number, piece in enumerate(parts, 1):
            last = number == len(parts)
            speech = EncodedSpeech(self.model, piece, remember=finished or not last)
            if last and not finished:
                found = [self._transcriber.glance(speech, preferred, drafts)]
            else:
                # Every later result needs an earlier piece, so its work is never cancelled.
                with nullcontext() if last else cancelled_by(None):
                    found = self._hear_once(speech, preferred, drafts)
            passages += found
            if found[-1].listed and found[-1].is_speech(alone=False):
                preferred = found[-1].language
        drafts |= {passage.language: passage.attempt.tried for passage in reversed(found)}
        return self._transcriber.reconciled(passages), speech

    def _hear_once(self, speech: EncodedSpeech, preferred: str, drafts: Drafts) -> list[Passage]:
        """A piece's passages. If another lane is at work on them, this one waits for its result."""
        lock, known = self._heard.get(speech.samples, lambda: (Lock(), {}))
        with lock:
            if preferred not in known:
                known[preferred] = self._transcriber.hear(speech, preferred, drafts)
            return known[preferred]
