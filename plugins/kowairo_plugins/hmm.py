"""The `hmm` recogniser: a word loop, a phrase list, or with neither, kana."""

import copy
import math
from collections.abc import Sequence

from kowairo.config import Settings
from kowairo.hmm import features, graph
from kowairo.hmm.htk import load_model
from kowairo.hmm.lexicon import Lexicon
from kowairo.hmm.likelihoods import WORD_PENALTY
from kowairo.hmm.spotter import Evidence, Spotter
from kowairo.interfaces import BufferedStream, Entry, Samples, Transcript
from kowairo.speakers import profiles

_LEAST_RATIO = -5.0  # for a phrase, against free kana


class HmmRecognizer:
    """All of the speaker's models decode each utterance, and the best likelihood wins."""

    incremental = False

    def __init__(self, settings: Settings, lanes: int = 1) -> None:
        self._lexicon = Lexicon(settings.language)
        self._model = load_model(settings.hmm_model)
        self._spotter = Spotter(self._model, self._lexicon)
        self._phrases: Sequence[Entry] = ()
        self._words: Sequence[Entry] = ()
        self._loop = self._spotter.morae

    def guided(
        self, settings: Settings, phrases: Sequence[Entry], words: Sequence[Entry]
    ) -> tuple["HmmRecognizer", list[str]]:
        adapted = None
        if settings.speaker:
            adapted = profiles.load(profiles.location(settings.speaker), self._model).adapted
        other = copy.copy(self)
        spoken = [entry.spoken for entry in phrases]
        other._spotter = Spotter(self._model, self._lexicon, adapted, spoken)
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
        hearing = self._spotter.models.hear(features.extract(samples))
        path, category = hearing.decode(self._loop)
        names = [entry.text for entry in self._words] or list(self._lexicon.morae)
        text = "".join(names[index] for index in path.labels)
        if self._phrases:
            evidence = Evidence(self._spotter, hearing)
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
