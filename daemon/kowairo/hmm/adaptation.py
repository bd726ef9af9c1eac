"""Two-level adaptation (Li, Hirose and Minematsu, section 3.2): speaker, then category."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from kowairo.errors import KowairoError
from kowairo.hmm.clustering import cluster, residuals
from kowairo.hmm.graph import Graph
from kowairo.hmm.mllr import Statistics, accumulate, map_means, mllr
from kowairo.hmm.model import AcousticModel, Floats, Integers, Scorer
from kowairo.hmm.viterbi import align

UNSORTED = ""
"""The category of speech that belongs to none. It serves the first level only."""
MOST_CATEGORIES = 16
THREADS = 2
"""The kernels release the interpreter's lock, but more threads would wait on the code between."""


@dataclass(frozen=True)
class Reading:
    """One utterance of known text."""

    features: Floats
    sentence: Graph
    category: str = UNSORTED
    noisy: Floats | None = None
    """The same frames with noise added."""


@dataclass(frozen=True)
class Adapted:
    """One speaker's models, and the statistics from which they can be extended."""

    speaker: Floats
    """The means of the speaker-dependent model."""
    categories: Mapping[str, Floats] = field(default_factory=dict)
    """The means of each category-dependent model."""
    statistics: Mapping[str, Statistics] = field(default_factory=dict)
    """The statistics of each category's speech."""
    noisy: "Adapted | None" = None
    """The same models for a noisy room."""


def adapt(
    model: AcousticModel,
    readings: Sequence[Reading],
    earlier: Adapted | None = None,
    *,
    start: Floats | None = None,
    passes: int = 3,
    use_map: bool = True,
) -> Adapted:
    """The models for `readings` and the speech behind `earlier`. Unlabelled readings are clustered.

    Each pass aligns the readings again with the speaker's means so far, which `start` can give.
    """

    def fitted(means: Floats, *parts: Statistics) -> Floats:
        seen = sum(parts, Statistics.empty(model))
        means = mllr(model, means, seen)
        return map_means(means, seen) if use_map else means

    def levels(speaker: Floats, before: Adapted, heard: list[Statistics]) -> Adapted:
        pooled = dict(before.statistics)
        for name, seen in zip(names, heard, strict=True):
            pooled[name] = pooled[name] + seen if name in pooled else seen
        several = pooled if len(pooled) > 1 else {}
        own = {name: fitted(speaker, seen) for name, seen in several.items() if name != UNSORTED}
        return Adapted(speaker, own, pooled)

    earlier = earlier or Adapted(model.means)
    speaker = earlier.speaker if start is None else start
    for _ in range(passes):
        states, heard = _aligned(model, speaker, readings)
        speaker = fitted(model.means, *earlier.statistics.values(), *heard)
        # Sharing the frames among Gaussians again gains as much as a pass, for far less.
        heard = [accumulate(model, speaker, t.features, states[n]) for n, t in enumerate(readings)]
        speaker = fitted(model.means, *earlier.statistics.values(), *heard)
    names = _categories(readings, [residuals(model, speaker, seen) for seen in heard], earlier)
    quiet = levels(speaker, earlier, heard)

    # Noise would mislead the aligner, so noisy frames keep the states of their quiet twins.
    twins = [
        (reading.noisy, states[n])
        for n, reading in enumerate(readings)
        if reading.noisy is not None
    ]
    if len(twins) < len(readings):
        return quiet
    before, noisy = earlier.noisy or Adapted(speaker), speaker
    for _ in range(2):
        heard = [accumulate(model, noisy, *twin) for twin in twins]
        noisy = fitted(speaker, *before.statistics.values(), *heard)
    return Adapted(speaker, quiet.categories, quiet.statistics, levels(noisy, before, heard))


def _aligned(
    model: AcousticModel, means: Floats, readings: Sequence[Reading]
) -> tuple[list[Integers], list[Statistics]]:
    scorer = Scorer(model, means[None])

    def one(reading: Reading) -> tuple[Integers, Statistics]:
        states = align(reading.sentence, scorer(reading.features)[0])
        return states, accumulate(model, means, reading.features, states)

    with ThreadPoolExecutor(THREADS) as pool:
        found = list(pool.map(one, readings))
    return [states for states, _ in found], [seen for _, seen in found]


def _categories(
    readings: Sequence[Reading], descriptions: list[Floats], earlier: Adapted
) -> list[str]:
    names, known = [reading.category for reading in readings], earlier.statistics.keys()
    if not any(names):
        found = cluster(descriptions)
        if 1 < found.max() + 1 <= MOST_CATEGORIES - len(known) - 1:
            numbered = (f"cluster{n}" for n in range(1, 2 * MOST_CATEGORIES))
            free = [name for name in numbered if name not in known]
            return [free[index] for index in found]
    if len({*names, *known} - {UNSORTED}) > MOST_CATEGORIES:
        raise KowairoError(
            f"a profile holds at most {MOST_CATEGORIES} emotions; merge some, or drop the column"
        )
    return names
