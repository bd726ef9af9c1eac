"""What is given up when live speech comes faster than it can be analysed."""

from kowairo.service.scheduling.jobs import Analysis
from kowairo.service.scheduling.utterance_queue import PendingUtterance, UtteranceQueue

BACKLOG = 8
"""The most live utterances that wait for their first final."""
BEHIND = 3
"""Waiting utterances at which optional stages are shed. Partials are shed at one fewer."""


def shed(queue: UtteranceQueue, max_age_s: float, now: float) -> bool:
    """Shed optional stages, and then the oldest utterances. Says whether overload caused any."""
    waiting, unanswered, overloaded = queue.waiting, queue.unanswered, False
    for entry in waiting:
        analysis = entry.analysis
        assert analysis and entry.captured is not None
        age = now - entry.captured
        late, aging = age > max_age_s, age > max_age_s / 2
        if aging or len(waiting) - waiting.index(entry) >= BEHIND:
            overloaded |= _shed_optional(queue, analysis, even_if_started=late)
        behind = len(unanswered) - unanswered.index(entry) if entry in unanswered else 0
        # Serving strictly in order would make every result just too old.
        if late:
            give_up(queue, entry, "too_old")
        elif behind > BACKLOG or (aging and behind > 1 and not analysis.started):
            queue.drop(entry, "overload")
            overloaded = True
    return overloaded


def give_up(queue: UtteranceQueue, entry: PendingUtterance, reason: str) -> None:
    """Drop an utterance or, if its words are out, let fallbacks stand in for what it lacks."""
    analysis = entry.analysis
    if not (entry.finals and analysis):
        return queue.drop(entry, reason)
    for stage in analysis.results.missing(analysis.targets):
        if stage.fallback:
            analysis.give_up(stage)
    return None


def _shed_optional(queue: UtteranceQueue, analysis: Analysis, even_if_started: bool) -> bool:
    stages = analysis.ready()
    if even_if_started:
        stages += [stage for stage in analysis.started if stage not in analysis.results]
    optional = [stage for stage in stages if stage.shed_counter]
    for stage in optional:
        analysis.give_up(stage)
        queue.counters[str(stage.shed_counter)] += 1
    return bool(optional)
