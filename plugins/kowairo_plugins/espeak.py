"""The reference voice for languages other than Japanese, from eSpeak NG."""

import ctypes
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from threading import Lock

import espeakng_loader
import numpy as np
import soxr

from kowairo.errors import KowairoError
from kowairo.interfaces import RATE, Samples

# From speak_lib.h.
_SYNCHRONOUS, _DONT_EXIT, _CHARACTER_POSITION, _UTF8, _RATE_PARAMETER = 2, 0x8000, 1, 1, 1
_IPA = 2
_LANGUAGE_SWITCH = re.compile(r"\([a-z-]+\)")  # eSpeak marks a foreign word as "(en)word(de)".
_WORDS_A_MINUTE = 175
_Callback = ctypes.CFUNCTYPE(
    ctypes.c_int, ctypes.POINTER(ctypes.c_short), ctypes.c_int, ctypes.c_void_p
)
_VOICES = {"zh": "cmn", "no": "nb"}
_lock = Lock()  # All threads share the one copy of the library that is loaded.


class ESpeak:
    """eSpeak NG's voice for `language`, or the one named `voice`.

    The library carries its oscillators' state from one text to the next and cannot reset it.
    It is therefore loaded afresh for each text, which takes a few milliseconds and makes a
    reference independent of what was read before.
    """

    def __init__(self, language: str, voice: str | None = None) -> None:
        self._voice = voice or _VOICES.get(language, language)
        self.synthesize("")

    def synthesize(self, text: str, speed: float = 1.0) -> Samples:
        chunks: list[bytes] = []

        def collect(samples: "ctypes._Pointer[ctypes.c_short]", count: int, _: int) -> int:
            if count > 0:
                chunks.append(ctypes.string_at(samples, 2 * count))
            return 0

        with _lock, self._library() as (library, rate):
            callback = _Callback(collect)  # named, so that it outlives the synthesis
            library.espeak_SetSynthCallback(callback)
            library.espeak_SetParameter(_RATE_PARAMETER, round(_WORDS_A_MINUTE * speed), 0)
            library.espeak_ng_SetRandSeed(ctypes.c_long(1))
            encoded = text.encode()
            size = ctypes.c_size_t(len(encoded) + 1)
            library.espeak_Synth(encoded, size, 0, _CHARACTER_POSITION, 0, _UTF8, None, None)
        samples = np.frombuffer(b"".join(chunks), np.int16).astype(np.float32) / np.float32(32768)
        return soxr.resample(samples, rate, RATE) if samples.any() else samples[:0]

    def ipa(self, texts: Sequence[str]) -> list[str]:
        """How the voice would say each text, in the International Phonetic Alphabet."""
        with _lock, self._library() as (library, _):
            transcribe = library.espeak_TextToPhonemes
            transcribe.restype = ctypes.c_char_p
            results = []
            for encoded in map(str.encode, texts):
                rest, clauses = ctypes.c_char_p(encoded), []
                while rest.value:  # Each call reads one clause, and moves the pointer past it.
                    clauses.append(transcribe(ctypes.byref(rest), _UTF8, _IPA).decode())
                results.append(_LANGUAGE_SWITCH.sub("", " ".join(clauses)))
            return results

    @contextmanager
    def _library(self) -> Iterator[tuple[ctypes.CDLL, int]]:
        """A fresh copy of the library with the voice chosen, and its sample rate."""
        library = ctypes.CDLL(espeakng_loader.get_library_path())
        try:
            data = os.fsencode(espeakng_loader.get_data_path())
            rate = library.espeak_Initialize(_SYNCHRONOUS, 1000, data, _DONT_EXIT)
            if rate <= 0 or library.espeak_SetVoiceByName(self._voice.encode()):
                raise KowairoError(f"eSpeak NG has no voice {self._voice!r}; check the language")
            yield library, rate
        finally:
            library.espeak_Terminate()
            ctypes.CDLL(None).dlclose(ctypes.c_void_p(library._handle))
