"""The shipped default model on corpora and voices that it was not trained on."""

from collections import Counter
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from kowairo.emotion.model import recentred
from kowairo.emotion.storage import load_model
from kowairo.training.corpora import synthetic
from kowairo.training.corpora.augmentation import copies
from kowairo.training.corpora.corpus import Example
from kowairo.training.corpora.degradation import excerpt
from kowairo.training.emotion.shipped import listed, measured
from kowairo.training.evaluation.predictions import predict

REPLIES = (
    "はい いいえ うん えっ 止まって おはよう ありがとう 右 左 やめて どうぞ 違う 来て 何 もう一度"
)
UNSEEN = "hts-voices/takumi"


def by_emotion(title: str, examples: list[Example]) -> None:
    data = measured("default", examples, recognized=True)
    found, emotions = predict(load_model("default"), data), data.column("emotion")
    labels, points = np.array(found.labels()), found.estimates
    print(title)
    for name in np.unique(emotions):
        rows = emotions == name
        valence, arousal = points[rows].mean(0)
        shares = [f"{k} {n / rows.sum():.1%}" for k, n in Counter(labels[rows]).most_common()]
        print(f"  {name:9} n={rows.sum():3} {valence:+.3f} {arousal:+.3f} ", ", ".join(shares))
    if "neutral" in emotions:
        excited = np.isin(emotions, ["happy", "angry"])
        either = excited | np.isin(emotions, ["neutral", "sad"])
        valence = roc_auc_score(emotions[excited] == "happy", points[excited, 0])
        print(f"  AUC {valence:.3f} / {roc_auc_score(excited[either], points[either, 1]):.3f}")
        calm, speakers = emotions == "neutral", data.speakers
        zero = np.array([points[calm & (speakers == name)].mean(0) for name in speakers])
        for enrolled, moved in (("not enrolled", points), ("enrolled", recentred(points, zero))):
            right = (np.sign(moved) == np.sign(data.targets)).all(1)[either & ~calm].mean()
            print(f"  {enrolled}: {right:.1%} of happy, angry and sad in the right quadrant")


def strangers(corpora: Path) -> None:
    calm = listed(corpora, "commonvoice-ja", "split=test")
    texts = synthetic.sentences(corpora / "ita-text")
    by_emotion("nEMO, test", listed(corpora, "nemo", "split=test"))
    by_emotion("Common Voice, test", calm)
    by_emotion("JVNV", listed(corpora, "jvnv-sample"))
    by_emotion("Takumi, synthetic", synthetic.readings(corpora / UNSEEN, texts, 30))

    model = load_model("default")
    faint = [replace(example, change=partial(np.multiply, np.float32(0.1))) for example in calm]
    loud, quiet = (predict(model, measured("default", t)) for t in (calm, faint))
    moved = np.linalg.norm(loud.estimates - quiet.estimates, axis=1).mean()
    print(f"20 dB less gain moves Common Voice's estimates by {moved:.3f}")


def speech(corpora: Path) -> None:
    """How often the VAD, the recogniser and the model all take a recording for speech."""
    model, calm = load_model("default"), listed(corpora, "commonvoice-ja", "split=test")
    voices = UNSEEN, "hts-voices/tohoku-f01"  # the detector has heard four of the words from this
    replies = [t for v in voices for t in synthetic.readings(corpora / v, REPLIES.split(), 15)]
    for title, examples, recognized in (
        ("ESC-10, test", listed(corpora, "esc-10", "split=test"), True),
        ("Common Voice, test", calm, True),
        ("synthetic replies", replies, True),
        ("nEMO, test", listed(corpora, "nemo", "split=test"), True),
        ("Common Voice, cut to under a second", copies(calm, 1, excerpt, longest_s=1), False),
    ):
        data = measured("default", examples, recognized)
        kept = np.array(list(map(model.is_speech, data.measured("embedding"))))
        finals = (kept & data.measured("heard")).sum() if recognized else "-"
        print(f"{title:36} of {len(data)}: the model keeps {kept.sum()}, finals {finals}")
