"""The Numba kernels beside their peers: speed, and agreement with openSMILE on real speech."""

import timeit
from collections.abc import Callable
from pathlib import Path

import librosa
import numpy as np
import opensmile
from benchmarks.common import arguments, rows, spoken
from dtaidistance import dtw_ndim

from kowairo.interfaces import RATE
from kowairo.prosody.contours import contours
from kowairo.prosody.dtw import dtw
from kowairo.prosody.functionals import functionals
from kowairo.prosody.groups import NAMES
from kowairo.prosody.pitch import pitch

# openSMILE's order of the 16 static contours.
ORDER = ["energy", *(f"mfcc{n}" for n in range(1, 13)), "zcr", "voicing", "pitch"]


def milliseconds(work: Callable[..., object], *values: object) -> str:
    return f"{1000 * min(timeit.repeat(lambda: work(*values), number=1, repeat=12)):.2f} ms"


def pyin(samples: np.ndarray) -> np.ndarray:
    """librosa's tracker on Kowairo's frames; NaN where unvoiced."""
    options = {"sr": RATE, "frame_length": 800, "hop_length": 160, "resolution": 0.25}
    return librosa.pyin(samples[200:], fmin=60, fmax=500, **options)[0]


def main(corpora: Path) -> None:
    clips = spoken(rows(corpora / "commonvoice-ja", "test")[::4])
    smile = opensmile.Smile(opensmile.FeatureSet.IS09)
    print("The 384 features")
    for seconds in (1, 5, 20):
        samples = np.concatenate(clips)[: seconds * RATE]
        ours = milliseconds(lambda x: functionals(contours(x)), samples)
        print(f"  {seconds:2} s: {ours}, openSMILE {milliseconds(smile, samples, RATE)}")

    print("DTW of 24 values a frame")
    for frames in (100, 450, 2000):
        a, b = np.random.default_rng(0).normal(size=(2, frames, 24))
        theirs = milliseconds(lambda x, y: dtw_ndim.warping_path(x, y, use_c=True), a, b)
        print(
            f"  {frames:4} frames: {milliseconds(dtw, a, b)}, dtaidistance {theirs} (distance "
            f"alone {milliseconds(dtw_ndim.distance_fast, a, b)}), "
            f"librosa {milliseconds(librosa.sequence.dtw, a.T, b.T)}"
        )

    smile = opensmile.Smile(opensmile.FeatureSet.IS09, "lld")
    pairs = [(contours(clip), smile(clip, RATE)[0].T) for clip in clips]
    ours, theirs = (
        np.concatenate([pair[side][: min(map(len, pair))] for pair in pairs]) for side in (0, 1)
    )
    ours = ours[:, [NAMES.index(name) for name in ORDER]]
    r = {name: np.corrcoef(ours[:, n], theirs[:, n])[0, 1] for n, name in enumerate(ORDER)}
    print(f"Correlation with openSMILE over {len(ours)} frames")
    print(f"  lowest MFCC {min(r[name] for name in ORDER[1:13]):.4f}")
    for name in ("energy", "zcr", "voicing", "pitch"):
        print(f"  {name} {r[name]:.4f}")
    steady = np.convolve((ours[:, 15] > 0) & (theirs[:, 15] > 0), np.ones(5), "same") == 5
    close = np.abs(np.log2(ours[steady, 15] / theirs[steady, 15])) < 1 / 12
    print(f"  pitch within a semitone, inside stretches that both call voiced: {close.mean():.0%}")
    voiced = [np.mean(side[:, 15] > 0) for side in (ours, theirs)]
    print("  voiced frames {:.0%}, openSMILE {:.0%}".format(*voiced))
    ours = np.concatenate([pitch(clip) for clip in clips[:12]])
    theirs = np.concatenate([pyin(clip)[: len(pitch(clip))] for clip in clips[:12]])
    close = np.abs(np.log2(theirs[ours > 0] / ours[ours > 0]))
    print(f"  pitch within a semitone of pYIN's: {np.mean(close[~np.isnan(close)] < 1 / 12):.0%}")


if __name__ == "__main__":
    main(arguments(__doc__).parse_args().corpora)
