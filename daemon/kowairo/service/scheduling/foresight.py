"""Work on spans of a file that its cutter has not reached yet.

The cutter waits for the verdict on each pause, which alone would keep one core busy. A span that
was foreseen rightly has its verdict by then. A wrong guess costs time, and changes no result.
"""

from collections.abc import Iterable, Iterator

from kowairo.audio.segmenter import SHORTEST_WAIT
from kowairo.audio.utterances import Utterance
from kowairo.pipeline.stage import Plan, Results
from kowairo.service.scheduling.jobs import Analysis, Stream


class Foresight:
    """The foreseen spans of one stream, in order."""

    def __init__(self) -> None:
        self._stream: Stream | None = None
        self._analyses: list[Analysis] = []

    def __contains__(self, analysis: Analysis) -> bool:
        return analysis in self._analyses

    def add(self, stream: Stream, spans: Iterable[Utterance]) -> None:
        """Take more spans. Those of an earlier stream are forgotten."""
        if stream is not self._stream:
            self._stream, self._analyses = stream, []
        self._analyses += [Analysis(Results(span)) for span in spans]

    def claim(self, paused: Utterance) -> Analysis:
        """The work on the span that the cutter has reached, which is new if it was not foreseen."""
        found = next((one for one in self._analyses if one.results.is_of(paused)), None)
        self._analyses = [one for one in self._analyses if one.results.utterance.end > paused.end]
        return found or Analysis(Results(paused))

    def worthwhile(self, plan: Plan, current: Analysis | None) -> Iterator[Analysis]:
        """The analyses to go on with, each aimed at its next verdict.

        A span waits for the verdict on any shorter one with the same start, such as the cutter's
        `current` one. That verdict may end the turn, and otherwise leaves a draft of the words.
        """
        if not plan.end_of_turn:  # Other verdicts are quick, so the cutter gets ahead by itself.
            return
        held = set()
        for analysis in filter(None, (current, *self._analyses)):
            start, verdict = analysis.results.utterance.start, plan.verdict(analysis.results)
            untroubled = not (analysis.failed or analysis.broken)
            if verdict is None and untroubled and start not in held and analysis is not current:
                missing = [stage for stage in plan.verdicts if stage not in analysis.results]
                analysis.targets = missing[:1]
                yield analysis
            if verdict is None or verdict.split is not None or verdict.wait == SHORTEST_WAIT:
                held.add(start)
