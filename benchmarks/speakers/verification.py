"""The equal error rate of the voice prints, beside two peers on the same trials.

    python -m benchmarks.speakers.verification DATA [--peers PYTHON]

Each speaker is enrolled twenty times on four calm clips, and every other clip is a trial.
PYTHON is the interpreter that peer_prints.py describes. Its prints are kept in the cache folder.
"""

import subprocess
import tempfile
from pathlib import Path

import joblib
import numpy as np
from benchmarks.speakers import voice_speech
from benchmarks.speakers.voice_speech import CALM, CORPORA, Said
from sklearn.metrics import det_curve
from sklearn.preprocessing import normalize

from kowairo import paths
from kowairo.config import load_settings
from kowairo.interfaces import Samples
from kowairo.speakers.voiceprints import VoiceAnalyzer

ENROLMENT, DRAWS = 4, 20


def peer_prints(python: str, clips: list[Samples]) -> dict[str, Samples]:
    file = paths.cache_dir() / "benchmarks" / f"peers-{joblib.hash(clips)}.npz"
    if not file.exists():
        file.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(suffix=".npz") as source:
            np.savez(source.name, *clips)
            script = Path(__file__).with_name("peer_prints.py")
            subprocess.run([python, "-P", script, source.name, file], check=True)
    return dict(np.load(file))


def equal_error_rate(said: list[Said], prints: Samples, whole: int, tested: np.ndarray) -> float:
    """In percent. Enrolment draws on the first `whole` clips, and `tested` marks the trials."""
    speakers, files, emotions = (
        np.array([getattr(one, name) for one in said]) for name in ("speaker", "path", "emotion")
    )
    prints, random, scores, same = normalize(prints), np.random.default_rng(0), [], []
    for speaker in np.unique(speakers):
        own = np.flatnonzero(((speakers == speaker) & (emotions == CALM))[:whole])
        for _ in range(DRAWS if len(own) > ENROLMENT else 0):
            enrolled = random.choice(own, ENROLMENT, replace=False)
            trials = tested & ~np.isin(files, files[enrolled])
            scores.append(prints[trials] @ normalize(prints[enrolled].mean(0, keepdims=True))[0])
            same.append(speakers[trials] == speaker)
    accepted, missed, _ = det_curve(np.concatenate(same), np.concatenate(scores))
    return 100 * float(np.maximum(accepted, missed).min())


def main() -> None:
    parser = voice_speech.arguments(__doc__)
    parser.add_argument("--peers", metavar="PYTHON")
    options, voices = parser.parse_args(), VoiceAnalyzer(load_settings())
    for title, corpus in CORPORA.items():
        whole = voice_speech.clips(options.data, corpus, options.split)
        said = whole + voice_speech.words(voice_speech.calm(whole))
        audio = [one.utterance.samples for one in said]
        systems = {"Kowairo": np.array([voices.measure(one).print.vector for one in audio])}
        systems |= peer_prints(options.peers, audio) if options.peers else {}
        calm, short = (
            np.array([one.emotion == CALM for one in said]),
            np.arange(len(said)) >= len(whole),
        )
        kinds = {"calm": calm & ~short, "emotional": ~calm, "calm, 0.8 s": short}
        for kind, tested in kinds.items():
            if tested.any():
                rates = (
                    f"{name} {equal_error_rate(said, prints, len(whole), tested):.2f}"
                    for name, prints in systems.items()
                )
                print(f"{title}, {kind} ({tested.sum()} clips):", "  ".join(rates), flush=True)


if __name__ == "__main__":
    main()
