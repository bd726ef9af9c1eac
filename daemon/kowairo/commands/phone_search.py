"""Searching the templates for the sentences that fit the phones, without a transcript."""

import numpy as np
from numpy.typing import NDArray

from kowairo.commands.automaton import Automaton, Passed, Places
from kowairo.commands.phone_network import PHONES

_WIDTH = 12
"""The most beginnings of one length that are continued."""
_BEHIND = 12.0
"""How far, in log probability, a beginning or a sentence may lag behind the best."""
_HOPELESS = 45.0
"""The search ends when every beginning lags this far behind the phones as they were heard."""

_Logs = NDArray[np.float64]


def likeliest_sentences(automaton: Automaton, frames: _Logs) -> list[Passed]:
    """The options of the sentences whose sound is likeliest, the best first.

    `frames` has the log probability of each of PHONES in each frame. All beginnings grow by one
    phone at a time, and are ranked by their CTC prefix score (Watanabe and others, 2017).
    """
    chances, least = np.exp(frames), float(frames.max(1).sum()) - _HOPELESS
    sums = np.vstack([np.zeros(len(PHONES)), frames.cumsum(0)]).T
    beam: list[Places] = [automaton.first]
    last = np.zeros(1, int)
    # For each beginning and number of frames: that they spell it and end in a blank, or in any way.
    in_blank = spelled = sums[:1]
    found: list[tuple[float, Passed]] = []
    for _ in range(len(frames)):
        scores = np.log(np.exp(spelled[:, :-1]) @ chances + 1e-300)
        # A phone is said twice only if a blank lies between.
        again = (np.exp(in_blank[:, :-1]) * chances[:, last].T).sum(1)
        scores[np.arange(len(beam)), last] = np.log(again + 1e-300)
        steps = [
            (scores[row, column], row, column)
            for row, places in enumerate(beam)
            for character in automaton.following(places)
            if (column := PHONES.find(character)) > 0
        ]
        steps = sorted(steps, reverse=True)[:_WIDTH]
        steps = [step for step in steps if step[0] > max(least, steps[0][0] - _BEHIND)]
        if not steps:
            break
        _, rows, columns = map(list, zip(*steps, strict=True))
        before = np.where((last[rows] == columns)[:, None], in_blank[rows], spelled[rows])
        in_phone = _staying(before, sums[columns])
        in_blank = _staying(in_phone, sums[:1])
        spelled, last = np.logaddexp(in_phone, in_blank), np.array(columns)
        beam = [automaton.step(beam[row], PHONES[column]) for _, row, column in steps]
        for places, score in zip(beam, spelled[:, -1].tolist(), strict=True):
            if None in places:
                found.append((score, places[None]))
                least = max(least, score - _BEHIND)
    return [passed for score, passed in sorted(found, key=lambda x: -x[0]) if score > least]


def _staying(entering: _Logs, sums: _Logs) -> _Logs:
    """The log probability of being in a state after each frame, having entered it at any before.

    `sums` are the running sums of the state's log probabilities, beginning with zero.
    """
    staying = np.full(entering.shape, -1e30)
    staying[:, 1:] = np.logaddexp.accumulate((entering - sums)[:, :-1], 1) + sums[:, 1:]
    return staying
