"""The first stage of spotting: the places where a window's phones resemble a keyword's."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kowairo.commands.keyword_list import KeywordForm
from kowairo.commands.keyword_network import STEP_S
from kowairo.interfaces import Samples
from kowairo.language.broad_phones import ACCENTS, PHONES, broad_phones

_BAR_A_PHONE, _FREE_PHONES = 4.2, 1.9
"""The bar allows this much log probability for each phone but about the first two."""
_LOWEST_BAR = 4.0  # The shortest words are allowed this much.
_ROW_COST = 0.05  # It keeps a word from being pieced together across a long silence.
_AS_GOOD = 6.0  # A second saying in a window fits at most this much worse than the best one.
_LEAST_MARGIN = -1.5  # About one look in a hundred at other speech does as well for a keyword.
_FEW_FORMS = 16  # More is asked for a longer list, so that it lets no more looks through.


@dataclass(frozen=True)
class Resemblance:
    """A place that sounds somewhat like a keyword."""

    form: KeywordForm
    margin: float
    """How far its log probability lies above the bar for a word of its length."""
    start_s: float
    end_s: float
    """Where its last phone begins."""


class PhoneScan:
    """A Viterbi search that may begin and end anywhere, for all forms and accents at once.

    A pronunciation is a chain of phones with a blank, which may be passed over, between any two.
    The chains are laid end to end, each behind a state that is entered afresh in every row.
    """

    def __init__(self, forms: Sequence[KeywordForm]) -> None:
        chains: dict[tuple[KeywordForm, str], None] = {}
        for language in dict.fromkeys(form.language for form in forms):
            own = [form for form in forms if form.language == language]
            for accent in ACCENTS.get(language, (None,)):
                said = broad_phones([form.spoken for form in own], language, accent)
                chains |= dict.fromkeys(pair for pair in zip(own, said, strict=True) if pair[1])
        self._forms = [form for form, _ in chains]
        lengths = np.array([len(phones) for _, phones in chains], int)
        labels = [PHONES.index(phone) + 1 for _, phones in chains for phone in phones]
        self._columns = np.column_stack([np.zeros(len(labels), int), np.array(labels, int)]).ravel()
        self._lasts = 2 * np.cumsum(lengths) - 1
        self._entries = self._lasts + 1 - 2 * lengths
        self._skips = np.where(self._columns > 0, 0, -np.inf)
        self._skips[self._entries + 1] = -np.inf
        self._bars = np.maximum(_BAR_A_PHONE * (lengths - _FREE_PHONES), _LOWEST_BAR)
        self.least = _LEAST_MARGIN + 2 * float(np.log(max(1, len(forms) / _FEW_FORMS)))
        """The margin that is usually asked for."""

    def resemblances(self, scores: Samples, least: float) -> Iterator[Resemblance]:
        """The places with a margin of `least` or more. `scores` come from `phone_scores`."""
        margins, starts = self._search(scores)
        taken: dict[KeywordForm, list[Resemblance]] = {}
        rows, chains = np.nonzero(margins >= least)
        for n in np.argsort(-margins[rows, chains], kind="stable"):
            row, chain = rows[n], chains[n]
            form, margin = self._forms[chain], float(margins[row, chain])
            found = Resemblance(form, margin, int(starts[row, chain]) * STEP_S, int(row) * STEP_S)
            better = taken.setdefault(form, [])
            apart = all(found.end_s < b.start_s or b.end_s < found.start_s for b in better)
            if apart and (not better or margin >= better[0].margin - _AS_GOOD):
                better.append(found)
                yield found

    def _search(self, scores: Samples) -> tuple[Samples, NDArray[np.intp]]:
        """For each row and chain: the margin of the best path that ends there, and its start."""
        best, began = np.full(len(self._columns), -np.inf), np.zeros(len(self._columns), np.intp)
        margins = np.empty((len(scores), len(self._lasts)), np.float32)
        starts, states = np.empty(margins.shape, np.intp), np.arange(len(best))
        for row, heard in enumerate(scores - _ROW_COST):
            best[self._entries], began[self._entries] = 0, row
            ways = np.stack([best, best[states - 1], best[states - 2] + self._skips])
            best, began = ways.max(0) + heard[self._columns], began[states - ways.argmax(0)]
            margins[row], starts[row] = best[self._lasts] + self._bars, began[self._lasts]
        return margins, starts
