"""Reading HTK's text format for HMM definitions (The HTK Book, chapter 7)."""

import re
from typing import Any

import numpy as np

from kowairo.errors import KowairoError
from kowairo.files import read_text
from kowairo.hmm.features import DIMENSIONS, KIND
from kowairo.hmm.model import AcousticModel, Floats, Phone
from kowairo.models import store
from kowairo.text import printable

MOST_GAUSSIANS = 10_000

_LARGEST = 16 << 20
_ITEM = re.compile(r"(<[^<>\s]+>|~[a-z])([^<~]*)")
_OPTIONS = {"<HMMSETID>", "<STREAMINFO>", "<VECSIZE>", "<NULLD>", "<DIAGC>", "~O"}
_State = list[tuple[float, Floats, Floats]]


def load_model(name: str) -> AcousticModel:
    """An installed model, a folder with one *hmmdefs file, or such a file."""
    path = store.locate(name)
    if path.is_dir():
        found = sorted(path.glob("*hmmdefs*"))
        if len(found) != 1:
            raise KowairoError(f"{path} does not hold one *hmmdefs file; name the file itself")
        [path] = found
    try:
        return _Parser(read_text(path, "latin-1", _LARGEST)).model()
    except (ValueError, IndexError, OverflowError) as error:
        raise KowairoError(
            f"{path} is not a usable HTK model: {printable(str(error)[:100])}; it must be text, "
            f"with diagonal Gaussians over {DIMENSIONS} {KIND} features"
        ) from error


class _Parser:
    """Descends through (keyword or macro sign, the text after it) pairs."""

    def __init__(self, text: str) -> None:
        self._items = _ITEM.finditer(text)
        self._key, self._rest = "", ""
        self._macros: dict[tuple[str, str], Any] = {}
        self._states: list[_State] = []
        self._take("")

    def model(self) -> AcousticModel:
        phones = {}
        readers = {"~S": self._state, "~M": self._gaussian, "~T": self._transitions}
        readers |= {"~U": self._mean, "~V": self._variance}
        while sign := self._past_options():
            name = self._take(sign).strip().strip('"')
            if sign == "~H":
                phones[name] = self._phone()
            elif sign in readers:
                self._macros[sign, name] = readers[sign]()
            else:
                raise ValueError(f"{sign} is not supported")
        if not phones:
            raise ValueError("it defines no phone")
        shape = len(self._states), max(map(len, self._states))
        if shape[0] * shape[1] > MOST_GAUSSIANS:
            raise ValueError(f"it has over {MOST_GAUSSIANS} Gaussians")
        weights, means = np.zeros(shape, np.float32), np.zeros((*shape, DIMENSIONS), np.float32)
        variances = np.ones_like(means)
        for row, state in enumerate(self._states):
            used = row, slice(len(state))
            weights[used], means[used], variances[used] = zip(*state, strict=True)
        if variances.min() < 1e-8 or not (weights >= 0).all() or not (weights <= 1).all():
            raise ValueError("a variance or a weight is out of range")
        return AcousticModel(phones, weights, means, variances)

    def _take(self, key: str) -> str:
        if self._key != key:
            raise ValueError(f"{key} is due where it has {self._key or 'ended'}")
        rest, found = self._rest, next(self._items, None)
        self._key, self._rest = (found[1].upper(), found[2]) if found else ("", "")
        return rest

    def _past_options(self) -> str:
        while self._key in _OPTIONS or self._key.startswith("<MFCC"):
            if "MFCC" in self._key and {*self._key[1:-1].split("_")} != {*KIND.split("_")}:
                raise ValueError(f"its features are {self._key}")
            self._take(self._key)
        return self._key

    def _shared(self) -> Any:
        macro = self._key, self._take(self._key).strip().strip('"')
        if macro not in self._macros:
            raise ValueError(f"the macro {macro[1]} is not defined")
        return self._macros[macro]

    def _numbers(self, key: str, *shape: int) -> Floats:
        size, *values = self._take(key).split()
        numbers = np.array(values, np.float64)
        if not np.abs(numbers).max(initial=0) < 1e6:
            raise ValueError(f"a {key} is out of range")
        return numbers.astype(np.float32).reshape(shape or (int(size), int(size)))

    def _phone(self) -> Phone:
        self._take("<BEGINHMM>")
        self._past_options()
        count = int(self._take("<NUMSTATES>"))
        self._past_options()
        states = []
        while self._key == "<STATE>":
            self._take("<STATE>")
            states.append(self._state())
        transitions = self._transitions()
        if not 3 <= count == len(states) + 2 == len(transitions) <= 20 or transitions.min() < 0:
            raise ValueError("a phone's states and transitions disagree")
        self._take("<ENDHMM>")
        return Phone(tuple(states), transitions)

    def _state(self) -> int:
        if self._key == "~S":
            return self._shared()
        if self._key == "<NUMMIXES>":
            self._take(self._key)
        state = []
        while self._key == "<MIXTURE>":
            state.append((float(self._take(self._key).split()[1]), *self._gaussian()))
        self._states.append(state or [(1.0, *self._gaussian())])
        return len(self._states) - 1

    def _gaussian(self) -> tuple[Floats, Floats]:
        if self._key == "~M":
            return self._shared()
        gaussian = self._mean(), self._variance()
        if self._key == "<GCONST>":
            self._take(self._key)
        return gaussian

    def _mean(self) -> Floats:
        return self._shared() if self._key == "~U" else self._numbers("<MEAN>", DIMENSIONS)

    def _variance(self) -> Floats:
        return self._shared() if self._key == "~V" else self._numbers("<VARIANCE>", DIMENSIONS)

    def _transitions(self) -> Floats:
        return self._shared() if self._key == "~T" else self._numbers("<TRANSP>")
