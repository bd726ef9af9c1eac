"""A stored model on corpora and voices that the default was never trained on."""

from pathlib import Path

import numpy as np
from benchmarks.emotion.figures import in_test_rooms, show_calm, show_recall

from kowairo.emotion.labels import BASIC
from kowairo.emotion.storage import load_model
from kowairo.training.corpora import synthetic
from kowairo.training.corpora.augmentation import copies
from kowairo.training.corpora.degradation import resized
from kowairo.training.emotion.material import CALM, calm, listed
from kowairo.training.emotion.shipped import measured
from kowairo.training.evaluation.predictions import predict

REPLIES = (
    "はい いいえ うん えっ 止まって おはよう ありがとう 右 左 やめて どうぞ 違う 来て 何 もう一度"
)
UNSEEN_VOICE = "hts-voices/takumi"
EVERY_WORD = 3  # one in so many of the Japanese words is enough


def strangers(corpora: Path, recognized: bool) -> None:
    model, basic = load_model("default"), f"emotion={','.join(BASIC)}"
    for name in ("barista", "wake-words"):
        examples = calm(listed(corpora, name))
        show_calm(name, model, measured("default", examples, recognized))
        noisy = in_test_rooms(corpora, examples)
        show_calm(f"{name}, rooms", model, measured("default", noisy, recognized))
    words = listed(corpora, "emospeech", basic)
    show_recall("emospeech", model, measured("default", words, recognized))
    texts = synthetic.sentences(corpora / "ita-text")
    takumi = synthetic.readings(corpora / UNSEEN_VOICE, texts, 12)
    show_recall("Takumi, synthetic", model, measured("default", takumi, recognized))
    data = measured("default", listed(corpora, "jvnv-sample"), recognized=True)
    found = predict(model, data)
    for row, emotion in enumerate(data.column("emotion")):
        point = np.round(found.points[row], 2)
        print(f"JVNV {emotion}: {found.labels[row]} {found.confidences[row]:.2f} at {point}")


def speech(corpora: Path, recognized: bool) -> None:
    """How often a recording passes the speech head, and the VAD and any recogniser too."""
    head = load_model("default").speech
    replies = synthetic.readings(corpora / UNSEEN_VOICE, REPLIES.split(), 15)
    noises = listed(corpora, "esc-10", "split=test")
    for title, examples in {
        "esc-10": noises,
        "esc-10, rooms": in_test_rooms(corpora, noises),
        "esc-10, sneezes": listed(corpora, "esc-10", "split=test", "label=Person sneeze"),
        "synthetic replies": replies,
        "the same, much higher": copies(replies, 1, resized, sizes=(0.6, 0.8)),
        "japanese-words": listed(corpora, "japanese-words", "split=test")[::EVERY_WORD],
        "emospeech": listed(corpora, "emospeech", f"emotion={','.join(BASIC)}"),
        **{name: calm(listed(corpora, name, "split=test")) for name in CALM},
    }.items():
        data = measured("default", examples, recognized or title.startswith("esc-10"))
        before, after = (each.measured("heard").sum() for each in (data, data.heard_by(head)))
        print(f"{title:36} of {len(data)}: {before} heard without the head, {after} with it")
