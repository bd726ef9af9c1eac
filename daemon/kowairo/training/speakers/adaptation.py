"""The experiments of Li, Hirose and Minematsu (sections 4 and 5), with controls."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from kowairo.config import Settings
from kowairo.errors import KowairoError
from kowairo.hmm import features, graph
from kowairo.hmm.adaptation import UNSORTED, Adapted, Reading, adapt
from kowairo.hmm.graph import Pronunciation
from kowairo.hmm.htk import load_model
from kowairo.hmm.lexicon import Lexicon
from kowairo.hmm.likelihoods import BEAM, GENERAL, WORD_PENALTY, SpeakerModels
from kowairo.hmm.model import AcousticModel, Floats
from kowairo.hmm.spotter import Spotter
from kowairo.hmm.viterbi import search
from kowairo.language.pronunciation import Pronouncer
from kowairo.training.corpora.manifest import Clip
from kowairo.training.evaluation.error_rates import word_counts, word_rates
from kowairo.training.speakers.recordings import recordings, utterances

SYSTEMS = {
    "unadapted": "Unadapted (IPA-SI)",
    "mllr": "Speaker MLLR",
    "labels": "MLLR + emotion adaptation",
    "clusters": "MLLR + automatic clusters",
    "random": "Control: MLLR + random clusters",
    "map": "Control: speaker MLLR + MAP",
    "full": "Full scheme",
    "full_clusters": "Full scheme, automatic clusters",
}
_Tally = defaultdict[Any, Counter[str]]


@dataclass(frozen=True)
class _Item:
    clip: Clip
    features: Floats
    reading: Reading | None
    """None if enrolment would refuse it. It is tested all the same."""


def run_speaker(
    clips: Sequence[Clip], settings: Settings, vocabulary: int, folds: int
) -> dict[str, Any]:
    """One speaker's results. Each fold tests some sentences and adapts on all the others."""
    model, lexicon = load_model(settings.hmm_model), Lexicon("ja")
    unadapted, sounds = Spotter(model, lexicon), Pronouncer("ja")
    items = []
    with utterances(clips, settings) as pairs:
        cut = list(pairs)
    for (clip, utterance), accepted in zip(cut, recordings(cut, unadapted), strict=True):
        reading = accepted.reading if accepted else None
        heard = reading.features if reading else features.extract(utterance.samples)
        items.append(_Item(clip, heard, reading))
    words = {
        text: [phones for _, kana in sounds.words(text) if (phones := lexicon.phones(kana))]
        for text in dict.fromkeys(item.clip.text for item in items)
    }
    systems: _Tally = defaultdict(Counter)
    matrix: _Tally = defaultdict(Counter)
    clusters, chosen = [], Counter[bool]()
    for tested, loop_words in _folds(words, vocabulary)[:folds]:
        readings = [item.reading for item in items if item.reading and item.clip.text not in tested]
        if not readings:
            raise KowairoError(f"speaker {clips[0].speaker!r} has too few usable sentences")
        loop = graph.word_loop(model, loop_words, WORD_PENALTY)
        for system, adapted in _systems(model, readings):
            listener = SpeakerModels(model, adapted)
            if system == "full_clusters":
                clusters.append(max(len(adapted.categories), 1))
            for item in (item for item in items if item.clip.text in tested):
                likelihoods = listener.hear(item.features).likelihoods
                paths = {name: search(loop, own, BEAM) for name, own in likelihoods.items()}
                counts = {
                    name: word_counts(words[item.clip.text], [loop_words[n] for n in path.labels])
                    for name, path in paths.items()
                }
                winner = max(paths, key=lambda name: paths[name].score)
                systems[system] += counts[winner]
                if system == "labels" and len(paths) > 1 and item.clip.emotion:
                    chosen[winner == item.clip.emotion] += 1
                    for name in paths.keys() - {GENERAL}:
                        matrix[name, item.clip.emotion] += counts[name]
    by_emotion: dict[str, dict[str, Any]] = defaultdict(dict)
    for (name, emotion), tally in sorted(matrix.items()):
        by_emotion[name][emotion] = word_rates(tally)
    return {
        "words": systems["unadapted"]["words"],
        "systems": {name: word_rates(systems[name]) for name in SYSTEMS},
        "model_by_emotion": by_emotion,
        "emotion_chosen": chosen[True] / chosen.total() if chosen else None,
        "clusters": clusters,
    }


def _folds(
    words: dict[str, list[Pronunciation]], size: int
) -> list[tuple[set[str], list[Pronunciation]]]:
    """The fewest equal runs of sentences that each fit a loop, which other words then fill."""
    texts = list(words)
    for count in range(2, len(texts) + 1):
        runs = [
            texts[len(texts) * n // count : len(texts) * (n + 1) // count] for n in range(count)
        ]
        if all(len({word for text in run for word in words[text]}) <= size for run in runs):
            loops = (dict.fromkeys(w for text in run + texts for w in words[text]) for run in runs)
            return [(set(run), list(loop)[:size]) for run, loop in zip(runs, loops, strict=True)]
    raise KowairoError(
        "each speaker needs two sentences or more, none with more words than --vocabulary"
    )


def _systems(model: AcousticModel, readings: list[Reading]) -> Iterator[tuple[str, Adapted]]:
    def named(readings: list[Reading], names: Sequence[str]) -> list[Reading]:
        return [
            replace(reading, category=name) for reading, name in zip(readings, names, strict=True)
        ]

    yield "unadapted", Adapted(model.means)
    plain, blank = (
        [replace(reading, noisy=None) for reading in readings],
        [UNSORTED] * len(readings),
    )
    count = max(len({reading.category for reading in readings}), 2)
    shuffled = [str(n % count) for n in np.random.default_rng(0).permutation(len(readings))]
    for use_map, first, seconds in (
        (False, "mllr", {"labels": plain, "clusters": named(plain, blank)}),
        (True, "map", {"full": readings, "full_clusters": named(readings, blank)}),
    ):
        if not use_map:
            seconds["random"] = named(plain, shuffled)
        # Every second level stands on the same first one: two passes, and then a third.
        start = adapt(model, plain, passes=2, use_map=use_map).speaker
        for name, sorted_readings in seconds.items():
            adapted = adapt(model, sorted_readings, start=start, passes=1, use_map=use_map)
            yield name, adapted
        yield first, Adapted(adapted.speaker)
