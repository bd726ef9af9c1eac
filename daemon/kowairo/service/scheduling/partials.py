"""Partial results for the open utterance: when they are due, and which may be told."""

from dataclasses import replace

from kowairo import events
from kowairo.audio.utterances import Utterance
from kowairo.interfaces import RATE
from kowairo.pipeline.stage import Results
from kowairo.pipeline.stages import EMBEDDING, PARTIAL_TEXT, PROSODY, RECOGNITION, VOICE
from kowairo.service.scheduling.jobs import Analysis, Job
from kowairo.service.scheduling.utterance_queue import PendingUtterance

_EMOTION_WINDOW = 3 * RATE
_EMOTION_EVERY = RATE * 15 // 32
_FEED_EVERY = RATE // 8
_FIRST = RATE * 3 // 4  # the lead, and enough speech to judge


class Partials:
    """All intervals are in samples of the utterance, so no clock is involved."""

    def __init__(self, entry: PendingUtterance) -> None:
        self.entry = entry
        self.so_far: Utterance | None = None
        self.text: Analysis | None = None
        """The work on the next partial text, if there is any."""
        self.emotion: Analysis | None = None
        self._discarded: Analysis | None = None
        self._text_due, self._emotion_due = 0, _FIRST
        self._speech = False
        self._words = self._told = ""

    def due_text(self, incremental: bool) -> Analysis | None:
        """The work that is due for a partial text. Whether or not it is done, the next is later."""
        length = len(self.so_far.samples) if self.so_far else 0
        if not self.so_far or self.text or length < self._text_due:
            return None
        if not incremental and not (self._speech and length >= 2 * _FIRST):
            return None
        self._text_due = length + (_FEED_EVERY if incremental else RATE)
        return Analysis(Results(self.so_far), [PARTIAL_TEXT])

    def due_emotion(self) -> Analysis | None:
        """The same for a partial emotion. It replaces one that waits for the emotion worker."""
        work = self.emotion
        under_way = work and (VOICE not in work.results or PROSODY in work.started)
        if under_way or not self.so_far or len(self.so_far.samples) < self._emotion_due:
            return None
        self._emotion_due = len(self.so_far.samples) + _EMOTION_EVERY
        recent = replace(self.so_far, samples=self.so_far.samples[-_EMOTION_WINDOW:])
        return Analysis(Results(recent), [PROSODY])

    def salvage(self, discarded: Analysis | None) -> None:
        """The words of a pause's analysis serve as a partial once the speech has gone on."""
        self._discarded = discarded

    def salvages(self, job: Job) -> bool:
        """Whether `job` is finding those words."""
        return job.analysis is self._discarded and job.stage is RECOGNITION

    def collect(self, tell: bool) -> None:
        """Take the results that have come. Words are told once the sound is known to be speech."""
        if self.emotion:
            if EMBEDDING in self.emotion.results:
                self._speech = self.emotion.results.speech
            if tell and (prosody := self.emotion.results.get(PROSODY)):
                valence, arousal = prosody.emotion.valence, prosody.emotion.arousal
                self.entry.tell(events.EmotionPartial(valence=valence, arousal=arousal))
            if self.emotion.hopeless or PROSODY in self.emotion.results:
                self.emotion = None
        if self.text and (self.text.hopeless or PARTIAL_TEXT in self.text.results):
            self._words, self.text = self.text.results.get(PARTIAL_TEXT) or self._words, None
        if self._discarded and (recognition := self._discarded.results.get(RECOGNITION)):
            self._words = recognition.words.text if recognition.speech else self._words
            self._discarded = None
        if tell and self._speech and self._words and self._words != self._told:
            self._told = self._words
            self.entry.tell(events.RecognitionPartial(text=self._words))
