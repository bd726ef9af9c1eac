"""The `hmm` recogniser: a word loop, a phrase list, or with neither, kana."""

import copy
import math
from collections.abc import Sequence

from kowairo.config import Settings
from kowairo.hmm import graph
from kowairo.hmm.htk import load_model
from kowairo.hmm.lexicon import Lexicon
from kowairo.hmm.likelihoods import WORD_PENALTY
from kowairo.hmm.spotter import Evidence, Spotter
from kowairo.interfaces import BufferedStream, Entry, Samples, Transcript
from kowairo.speakers import profiles
from kowairo.speakers.adapted_speakers import AdaptedSpeakers, best_hearing

_LEAST_RATIO = -5.0  # A phrase needs this log likelihood ratio against a free spelling in kana.


class HmmRecognizer:
    """All the models of the best-fitting speaker decode an utterance, and the likeliest wins."""

    incremental = False

    def __init__(self, settings: Settings, lanes: int = 1) -> None:
        self._lexicon = Lexicon(settings.first_language)
        self._model = load_model(settings.hmm_model)
        self._spotters = [Spotter(self._model, self._lexicon)]
        self._phrases: Sequence[Entry] = ()
        self._words: Sequence[Entry] = ()
        self._loop = self._spotters[0].morae

    def guided(
        self, settings: Settings, phrases: Sequence[Entry], words: Sequence[Entry]
    ) -> tuple["HmmRecognizer", list[str]]:
        other = copy.copy(self)
        spoken = [entry.spoken for entry in phrases]
        enrolled = AdaptedSpeakers(self._model, profiles.load_named(settings.speakers), spoken)
        other._spotters = list(enrolled.spotters.values()) or [
            Spotter(self._model, self._lexicon, phrases=spoken)
        ]
        # Beside phrases the loop has kana too, or it would press chatter into a command's words.
        kana = [Entry(mora, mora) for mora in self._lexicon.morae if phrases or not words]
        other._phrases, other._words = phrases, [*words, *kana]
        if words:
            pronunciations = [self._lexicon.phones(entry.spoken) for entry in other._words]
            other._loop = graph.word_loop(self._model, pronunciations, WORD_PENALTY)
        return other, []

    def open(self) -> BufferedStream:
        return BufferedStream(self.transcribe, lambda samples: self.transcribe(samples).text)

    def transcribe(self, samples: Samples) -> Transcript:
        """Recognise one whole utterance."""
        spotter, hearing = best_hearing(self._spotters, samples)
        path, category = hearing.decode(self._loop)
        names = [entry.text for entry in self._words] or list(self._lexicon.morae)
        text = "".join(names[index] for index in path.labels)
        if self._phrases:
            evidence = Evidence(spotter, hearing)
            index = evidence.phrase()
            if (
                index is not None
                and evidence.likelihood_ratio(self._phrases[index].spoken) > _LEAST_RATIO
            ):
                text = self._phrases[index].text
        # The confidence is how near the path keeps to the best state of each frame.
        likelihoods = hearing.likelihoods[category]
        shortfall = (float(likelihoods.max(axis=1).sum()) - path.score) / len(likelihoods)
        return Transcript(text, math.exp(-shortfall / 4), bool(text), category=category)
